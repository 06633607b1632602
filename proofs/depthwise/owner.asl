// Who writes each element of the output.

// PTO-PROOF: {"id":"depthwise.owner.exists","requirements":["PTO-DEPTHWISE-OWNER-001"],"summary":"Every element of the output is written by some work that is launched and passes the guards"}
func EveryElementHasAnOwner(launch: DepthwiseLaunch, element: DepthwisePoint)
begin
    Assume(NoProductWraps(launch) && IsInOutput(element, launch));
    let (tiling, output, tile) = (launch.tiling, launch.output, DepthwiseChannelTile(launch));
    PlacesHaveACube(output.row, tiling.rows, element.row);
    PlacesHaveACube(output.column, tiling.cols, element.column);
    PlacesHaveACube(output.channel, tile, element.channel);
    ANumberHasDigits(element.channel MOD tile, tiling.chans * launch.lanes, launch.width);
    ANumberHasDigits((element.channel MOD tile) DIVRM launch.width, tiling.chans, launch.lanes);

    let owner = OwnerOf(element, launch);
    assert DepthwiseIsLaunched(launch, owner) && DepthwisePassesGuards(launch, owner);
    assert SamePoint(DepthwiseElement(launch, owner), element);
end;

// PTO-PROOF: {"id":"depthwise.owner.unique","requirements":["PTO-DEPTHWISE-OWNER-001"],"summary":"An element tells the cube, plane, step, round, lane and slot that write it, so no other work does"}
func OnlyTheOwnerWritesAnElement(launch: DepthwiseLaunch, work: DepthwiseWork)
begin
    Assume(NoProductWraps(launch) && DepthwiseIsLaunched(launch, work));
    UseTheDigitsOf(work, launch);
    assert SameWork(work, OwnerOf(DepthwiseElement(launch, work), launch));
end;

// PTO-PROOF: {"id":"depthwise.owner.place","requirements":["PTO-DEPTHWISE-OWNER-001"],"summary":"A plane takes one row and a step one column; in round j, lane l has line j * lanes + l of a tile of lanes * width * chans"}
func WorkIsWhereItsNumbersSay(launch: DepthwiseLaunch, work: DepthwiseWork)
begin
    Assume(NoProductWraps(launch) && DepthwiseIsLaunched(launch, work));
    UseTheDigitsOf(work, launch);
    let (start, element) = (DepthwiseLineStart(launch, work), DepthwiseElement(launch, work));
    assert DepthwiseChannelTile(launch) == ChannelsPerCube(launch);
    assert start.row == work.cube.row * launch.tiling.rows + work.plane;
    assert start.column == work.cube.column * launch.tiling.cols + work.step;
    assert start.channel == work.cube.channel * ChannelsPerCube(launch) + LineOf(work, launch) * launch.width;
    assert element.row == start.row && element.column == start.column;
    assert element.channel == start.channel + work.slot;
end;

// PTO-PROOF: {"id":"depthwise.owner.neighbours","requirements":["PTO-DEPTHWISE-OWNER-001"],"summary":"The next lane's line begins where this lane's ends"}
func NeighbouringLanesHaveNeighbouringLines(launch: DepthwiseLaunch, work: DepthwiseWork)
begin
    Assume(NoProductWraps(launch) && DepthwiseIsLaunched(launch, work) && work.lane + 1 < launch.lanes);
    var next = work;
    next.lane = (work.lane + 1) as ElemSize;
    WorkIsWhereItsNumbersSay(launch, work);
    WorkIsWhereItsNumbersSay(launch, next);
    let (ours, theirs) = (DepthwiseLineStart(launch, work), DepthwiseLineStart(launch, next));
    assert theirs.row == ours.row && theirs.column == ours.column;
    assert theirs.channel == ours.channel + launch.width;
end;

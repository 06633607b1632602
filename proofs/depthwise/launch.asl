// The words in which the proofs of this suite speak of a launch.

pure func ChannelsPerCube(launch: DepthwiseLaunch) => integer
begin
    let lanes: integer = launch.lanes;
    return lanes * launch.width * launch.tiling.chans;
end;

// The channel tile fits in 64 bits, and so does each axis with its last tile.
pure func NoProductWraps(launch: DepthwiseLaunch) => boolean
begin
    return ChannelsPerCube(launch) < 2^64
        && Padded(launch.output.row, launch.tiling.rows) < 2^64
        && Padded(launch.output.column, launch.tiling.cols) < 2^64
        && Padded(launch.output.channel, DepthwiseChannelTile(launch)) < 2^64;
end;

pure func IsInOutput(element: DepthwisePoint, launch: DepthwiseLaunch) => boolean
begin
    let output = launch.output;
    return element.row < output.row && element.column < output.column && element.channel < output.channel;
end;

pure func SamePoint(a: DepthwisePoint, b: DepthwisePoint) => boolean
begin
    return a.row == b.row && a.column == b.column && a.channel == b.channel;
end;

pure func SameWork(a: DepthwiseWork, b: DepthwiseWork) => boolean
begin
    return SamePoint(a.cube, b.cube) && a.plane == b.plane && a.step == b.step
        && a.round == b.round && a.lane == b.lane && a.slot == b.slot;
end;

// The inverse of DepthwiseElement.
pure func OwnerOf(element: DepthwisePoint, launch: DepthwiseLaunch) => DepthwiseWork
begin
    let (rows, cols, tile) = (launch.tiling.rows, launch.tiling.cols, DepthwiseChannelTile(launch));
    let within = element.channel MOD tile;
    let line = within DIVRM launch.width;
    return DepthwiseWork {
        cube = DepthwisePoint {
            row = (element.row DIVRM rows) as ElemSize,
            column = (element.column DIVRM cols) as ElemSize,
            channel = (element.channel DIVRM tile) as ElemSize
        },
        plane = (element.row MOD rows) as ElemSize,
        step = (element.column MOD cols) as ElemSize,
        round = (line DIVRM launch.lanes) as ElemSize,
        lane = (line MOD launch.lanes) as ElemSize,
        slot = (within MOD launch.width) as ElemSize
    };
end;

// Which of its cube's lines the work is in.
pure func LineOf(work: DepthwiseWork, launch: DepthwiseLaunch) => integer
begin
    let round: integer = work.round;
    return round * launch.lanes + work.lane;
end;

// The lemmas of axis.asl, for each number of some work that is launched.
func UseTheDigitsOf(work: DepthwiseWork, launch: DepthwiseLaunch)
begin
    let (tiling, output, tile) = (launch.tiling, launch.output, DepthwiseChannelTile(launch));
    let line = LineOf(work, launch);
    DigitsMakeANumber(work.round, tiling.chans, work.lane, launch.lanes);
    DigitsMakeANumber(line, tiling.chans * launch.lanes, work.slot, launch.width);
    PlacesTellTheirCube(output.row, tiling.rows, work.cube.row, work.plane);
    PlacesTellTheirCube(output.column, tiling.cols, work.cube.column, work.step);
    PlacesTellTheirCube(output.channel, tile, work.cube.channel, line * launch.width);
    PlacesTellTheirCube(output.channel, tile, work.cube.channel, line * launch.width + work.slot);
end;

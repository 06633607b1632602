// Which accesses the guards let through.

// PTO-PROOF: {"id":"depthwise.guard.start","requirements":["PTO-DEPTHWISE-GUARD-001"],"summary":"A line passes the guards exactly when it starts in the output"}
func GuardsPassLinesThatStartInside(launch: DepthwiseLaunch, work: DepthwiseWork)
begin
    Assume(NoProductWraps(launch) && DepthwiseIsLaunched(launch, work));
    UseTheDigitsOf(work, launch);
    assert DepthwisePassesGuards(launch, work) == IsInOutput(DepthwiseLineStart(launch, work), launch);
end;

// PTO-PROOF: {"id":"depthwise.guard.bounds","requirements":["PTO-DEPTHWISE-GUARD-001"],"summary":"If the width divides the channels, every access that passes the guards lies in the output"}
func GuardedAccessesAreInBounds(launch: DepthwiseLaunch, work: DepthwiseWork)
begin
    Assume(NoProductWraps(launch) && Divides(launch.width, launch.output.channel));
    Assume(DepthwiseIsLaunched(launch, work) && DepthwisePassesGuards(launch, work));
    GuardsPassLinesThatStartInside(launch, work);
    WorkIsWhereItsNumbersSay(launch, work);
    let lines_before = work.cube.channel * launch.tiling.chans * launch.lanes + LineOf(work, launch);
    DigitsMakeANumber(lines_before, launch.output.channel DIVRM launch.width, work.slot, launch.width);
    assert IsInOutput(DepthwiseElement(launch, work), launch);
end;

// PTO-PROOF: {"id":"depthwise.guard.even","requirements":["PTO-DEPTHWISE-GUARD-001"],"summary":"Along an axis that its tile divides, every access is in bounds without a guard"}
func EvenAxesNeedNoGuard(launch: DepthwiseLaunch, work: DepthwiseWork)
begin
    Assume(NoProductWraps(launch) && DepthwiseIsLaunched(launch, work));
    UseTheDigitsOf(work, launch);
    let (element, output) = (DepthwiseElement(launch, work), launch.output);
    assert Divides(launch.tiling.rows, output.row) ==> element.row < output.row;
    assert Divides(launch.tiling.cols, output.column) ==> element.column < output.column;
    assert Divides(DepthwiseChannelTile(launch), output.channel) ==> element.channel < output.channel;
end;

// PTO-PROOF: {"id":"depthwise.guard.overrun","requirements":["PTO-DEPTHWISE-GUARD-001"],"summary":"False: a guard on a line's start is enough at any width","expect":{"kind":"assert","function":"GuardedAccessesAreAlwaysInBounds"}}
func GuardedAccessesAreAlwaysInBounds(launch: DepthwiseLaunch, work: DepthwiseWork)
begin
    Assume(NoProductWraps(launch));
    Assume(DepthwiseIsLaunched(launch, work) && DepthwisePassesGuards(launch, work));
    assert IsInOutput(DepthwiseElement(launch, work), launch);
end;

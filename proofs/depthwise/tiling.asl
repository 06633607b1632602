// The tiling for a problem, and the width in which it is served.

// PTO-PROOF: {"id":"depthwise.problem.default","requirements":["PTO-DEPTHWISE-PROBLEM-001"],"summary":"The default is 4 rows, 4 columns, one line a lane and one channel a line"}
func DefaultIsFourByFour()
begin
    let tiling = DepthwiseDefault();
    assert tiling.rows == 4 && tiling.cols == 4 && tiling.chans == 1 && tiling.lines == 1;
end;

// PTO-PROOF: {"id":"depthwise.problem.lines","requirements":["PTO-DEPTHWISE-PROBLEM-001"],"summary":"`for_problem` changes only `lines`: to 4, from exactly 25 taps and 8 channels a lane"}
func ProblemDecidesOnlyTheLines(channels: ElemSize, taps: ElemSize, lanes: DepthwiseCount)
begin
    Assume(8 * lanes < 2^64);
    let (tiling, default) = (DepthwiseForProblem(channels, taps, lanes), DepthwiseDefault());
    assert tiling.rows == default.rows && tiling.cols == default.cols && tiling.chans == default.chans;
    assert tiling.lines == (if taps >= 25 && channels >= 8 * lanes then 4 else default.lines);
end;

type DepthwiseBuffers of record { input: ElemAlignment, filter: ElemAlignment, output: ElemAlignment };

pure func WidthIsAllowed(width: ElemSize, lines: DepthwiseCount, buffers: DepthwiseBuffers) => boolean
begin
    return width <= lines && ElemAdmits(buffers.input, width) && ElemAdmits(buffers.filter, width)
        && ElemAdmits(buffers.output, width);
end;

pure func IsPowerOfTwo(width: integer) => boolean
begin
    var found = FALSE;
    for power = 0 to 63 do found = found || width == 2^power; end;
    return found;
end;

// PTO-PROOF: {"id":"depthwise.width.widest","requirements":["PTO-DEPTHWISE-WIDTH-001"],"summary":"The served width is a power of two that `lines` and every buffer allow, and no wider one is allowed","abstract":{"ElemAdmits":["OneIsAlwaysAdmitted"]}}
func ServedWidthIsTheWidest(lines: DepthwiseCount, buffers: DepthwiseBuffers, other: ElemSize)
begin
    let width = DepthwiseServedWidth(lines, buffers.input, buffers.filter, buffers.output);
    assert IsPowerOfTwo(width) && WidthIsAllowed(width, lines, buffers);
    assert (IsPowerOfTwo(other) && other > width) ==> !WidthIsAllowed(other, lines, buffers);
end;

// PTO-PROOF: {"id":"depthwise.width.channels","requirements":["PTO-DEPTHWISE-WIDTH-001"],"summary":"For an output with the alignment that `new` gives, the served width divides the channels, so the guards are enough","bounds":["rank at most 8"],"abstract":{"Divides":["DividesBasics"],"DepthwiseServedWidth":[],"ElemAdmits":["OneIsAlwaysAdmitted"],"ElemGcd":["GcdKeepsItsFirstInput"]}}
func ServedWidthDividesTheChannels(lines: DepthwiseCount, input: ElemAlignment, filter: ElemAlignment,
                                   geometry: ElemGeometry)
begin
    Assume(geometry.rank > 0);
    let output = ElemNew(geometry);
    ServedWidthIsTheWidest(lines, DepthwiseBuffers { input = input, filter = filter, output = output }, 0);
    let width = DepthwiseServedWidth(lines, input, filter, output) as ElemSize;
    if width > 1 then NewAdmitsWhatTheLauncherAllows(geometry, width); end;
    assert Divides(width, RowLength(geometry));
end;

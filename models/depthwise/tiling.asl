// DepthwiseTiling: the shape of one cube's share of the output, and the width of its lines.

// NDF-BEGIN: PTO-DEPTHWISE-PROBLEM-001
// ndf: kind=contract level=L1 layer=block status=accepted
// The default tiling MUST have 4 rows, 4 columns, `chans` 1 and `lines` 1. Unless 8 times the lanes
// wraps, `for_problem` MUST set `lines` to 4 exactly when there are at least 25 taps and at least 8
// channels for each lane. It MUST change nothing else.
// NDF-END: PTO-DEPTHWISE-PROBLEM-001

// NDF-BEGIN: PTO-DEPTHWISE-WIDTH-001
// ndf: kind=contract level=L1 layer=block status=accepted
// The served width MUST be the widest power of two that is at most `lines` and that the input, the
// filter and the output all admit ([[PTO-ALIGNMENT-ADMITS-001]]). If the output has the alignment that
// `new` gives it, with the channels innermost, that width MUST divide the channels.
// NDF-END: PTO-DEPTHWISE-WIDTH-001

type DepthwiseCount of integer {1..2^64 - 1};

type DepthwiseTiling of record {
    // The planes of a cube, one for each output row.
    rows: DepthwiseCount,
    // The output columns that a lane goes through.
    cols: DepthwiseCount,
    // The lines that a lane owns, one in each round.
    chans: DepthwiseCount,
    // The most channels that one line may cover.
    lines: DepthwiseCount
};

// What 64-bit sums and products leave of their exact result.
pure func DepthwiseWrapped(exact: integer) => ElemSize
begin
    return (exact MOD 2^64) as ElemSize;
end;

pure func DepthwiseDefault() => DepthwiseTiling
begin
    return DepthwiseTiling { rows = 4, cols = 4, chans = 1, lines = 1 };
end;

pure func DepthwiseForProblem(channels: ElemSize, taps: ElemSize, lanes: DepthwiseCount)
    => DepthwiseTiling
begin
    var tiling = DepthwiseDefault();
    if taps >= 25 && channels >= DepthwiseWrapped(8 * lanes) then tiling.lines = 4; end;
    return tiling;
end;

// A stored piece may admit a width and refuse its half, so every power of two is tried.
pure func DepthwiseServedWidth(lines: DepthwiseCount, input: ElemAlignment, filter: ElemAlignment,
                               output: ElemAlignment) => DepthwiseCount
begin
    for power = 63 downto 1 do
        let width = (2^power) as integer {1..2^63};
        if width <= lines && ElemAdmits(input, width) && ElemAdmits(filter, width)
            && ElemAdmits(output, width) then
            return width;
        end;
    end;
    return 1;
end;

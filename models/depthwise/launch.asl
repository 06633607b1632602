// How a launch deals the output's elements to its cubes, planes and lanes.

// NDF-BEGIN: PTO-DEPTHWISE-OWNER-001
// ndf: kind=contract level=L1 layer=block status=accepted
// Unless a product wraps, each element of the output MUST be written by exactly one cube, plane, column
// step, round, lane and slot of the launch. Neighbouring lanes MUST own neighbouring lines, and a
// cube's channel tile MUST be its lanes times the width times `chans`.
// NDF-END: PTO-DEPTHWISE-OWNER-001

// NDF-BEGIN: PTO-DEPTHWISE-GUARD-001
// ndf: kind=contract level=L1 layer=block status=accepted
// Unless a product wraps, an axis MUST be guarded exactly when its tile does not divide it, which is
// exactly when the launch reaches past its end. If the width divides the channels, every access that
// passes the guards MUST lie in the output.
// NDF-END: PTO-DEPTHWISE-GUARD-001

type DepthwisePoint of record { row: ElemSize, column: ElemSize, channel: ElemSize };

type DepthwiseLaunch of record {
    tiling: DepthwiseTiling,
    // The lanes of a plane, and the served width.
    lanes: DepthwiseCount,
    width: DepthwiseCount,
    // The extents of the output.
    output: DepthwisePoint
};

// One element's worth of work. `step` counts a lane's columns, and `slot` the channels of a line.
type DepthwiseWork of record {
    cube: DepthwisePoint,
    plane: ElemSize,
    step: ElemSize,
    round: ElemSize,
    lane: ElemSize,
    slot: ElemSize
};

pure func DepthwiseChannelTile(launch: DepthwiseLaunch) => ElemSize
begin
    let lanes: integer = launch.lanes;
    return DepthwiseWrapped(lanes * launch.width * launch.tiling.chans);
end;

// The cubes along one axis.
pure func DepthwiseCubes(extent: ElemSize, tile: integer {0..2^64 - 1}) => integer
begin
    return extent DIVRM tile + (if DepthwiseIsGuarded(extent, tile) then 1 else 0);
end;

pure func DepthwiseIsGuarded(extent: ElemSize, tile: integer {0..2^64 - 1}) => boolean
begin
    return extent MOD tile != 0;
end;

pure func DepthwiseIsLaunched(launch: DepthwiseLaunch, work: DepthwiseWork) => boolean
begin
    let (tiling, output) = (launch.tiling, launch.output);
    return work.cube.row < DepthwiseCubes(output.row, tiling.rows)
        && work.cube.column < DepthwiseCubes(output.column, tiling.cols)
        && work.cube.channel < DepthwiseCubes(output.channel, DepthwiseChannelTile(launch))
        && work.plane < tiling.rows && work.step < tiling.cols && work.round < tiling.chans
        && work.lane < launch.lanes && work.slot < launch.width;
end;

// The place that is `within` a cube's tile, along one axis.
pure func DepthwiseAlong(cube: integer, tile: integer, within: integer) => ElemSize
begin
    return DepthwiseWrapped(cube * tile + within);
end;

// The first element of the line that the work is part of.
pure func DepthwiseLineStart(launch: DepthwiseLaunch, work: DepthwiseWork) => DepthwisePoint
begin
    let round: integer = work.round;
    let line = round * launch.lanes + work.lane;
    return DepthwisePoint {
        row = DepthwiseAlong(work.cube.row, launch.tiling.rows, work.plane),
        column = DepthwiseAlong(work.cube.column, launch.tiling.cols, work.step),
        channel = DepthwiseAlong(work.cube.channel, DepthwiseChannelTile(launch), line * launch.width)
    };
end;

pure func DepthwiseElement(launch: DepthwiseLaunch, work: DepthwiseWork) => DepthwisePoint
begin
    var element = DepthwiseLineStart(launch, work);
    element.channel = DepthwiseWrapped(element.channel + work.slot);
    return element;
end;

pure func DepthwisePassesGuard(place: ElemSize, extent: ElemSize, tile: integer {0..2^64 - 1}) => boolean
begin
    return !DepthwiseIsGuarded(extent, tile) || place < extent;
end;

// The guards look at a line's start, and let the whole line through or none of it.
pure func DepthwisePassesGuards(launch: DepthwiseLaunch, work: DepthwiseWork) => boolean
begin
    let (start, output) = (DepthwiseLineStart(launch, work), launch.output);
    return DepthwisePassesGuard(start.row, output.row, launch.tiling.rows)
        && DepthwisePassesGuard(start.column, output.column, launch.tiling.cols)
        && DepthwisePassesGuard(start.channel, output.channel, DepthwiseChannelTile(launch));
end;

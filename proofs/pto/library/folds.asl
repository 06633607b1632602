// What it is to fold a row or a column.

// The row, or the column, through a position.
type Line of record {grid: Grid, axis: TileAxis, at: Position};

readonly func ProbedLine(tile: TileInfo, axis: TileAxis) => Line
begin
    return Line {grid = GridOf(tile), axis = axis, at = _Probe};
end;

// The nth element of a line.
readonly func Along(line: Line, n: integer) => Word
begin
    return GridElement(line.grid, if line.axis == TileAxis_Row then At(line.at.row, n) else At(n, line.at.column));
end;

pure func Extent(line: Line) => Coordinate
begin
    return if line.axis == TileAxis_Row then line.grid.valid_columns else line.grid.valid_rows;
end;

// A left fold of a line, from its element `first` on.
func Folded(operation: TileBinaryOperation, line: Line, start: Word, first: integer {0..1}) => Word
begin
    var accumulator = start;
    for n = first to Extent(line) - 1 do
        accumulator = Combined(operation, line.grid.data_type, accumulator, Along(line, n)).item0;
    end;
    return accumulator;
end;

// Where a fold by TMAX or TMIN last took a new element for its result.
func Winner(operation: TileBinaryOperation, line: Line) => Word
begin
    var accumulator = Along(line, 0);
    var selected_index: Coordinate = 0;
    for n = 1 to Extent(line) - 1 do
        let best = Combined(operation, line.grid.data_type, accumulator, Along(line, n)).item0;
        if best == Along(line, n) && best != accumulator then selected_index = n as Coordinate; end;
        accumulator = best;
    end;
    return selected_index[63:0];
end;

pure func One(data_type: TileDataType) => Word
begin
    case data_type of
        when TileDataType_FP64 => return 0x3ff0000000000000[63:0];
        when TileDataType_FP32, TileDataType_TF32, TileDataType_HF32 => return 0x3f800000[63:0];
        when TileDataType_FP16 => return 0x3c00[63:0];
        when TileDataType_BF16 => return 0x3f80[63:0];
        when TileDataType_E4M3 => return 0x38[63:0];
        when TileDataType_E5M2 => return 0x3c[63:0];
        otherwise => return 1[63:0];
    end;
end;

pure func StartsFromIdentity(operation: TileReductionOperation) => boolean
begin
    return operation == TileReduction_SUM || operation == TileReduction_PRODUCT;
end;

pure func FindsPlace(operation: TileReductionOperation) => boolean
begin
    return operation == TileReduction_ARGMIN || operation == TileReduction_ARGMAX;
end;

pure func StepOf(operation: TileReductionOperation) => TileBinaryOperation
begin
    case operation of
        when TileReduction_SUM => return TileBinary_ADD;
        when TileReduction_PRODUCT => return TileBinary_MUL;
        when TileReduction_MIN, TileReduction_ARGMIN => return TileBinary_MIN;
        when TileReduction_MAX, TileReduction_ARGMAX => return TileBinary_MAX;
    end;
end;

// A sum starts from zero and a product from one. The others start from the first element.
func Reduced(operation: TileReductionOperation, line: Line) => Word
begin
    if FindsPlace(operation) then return Winner(StepOf(operation), line); end;
    if !StartsFromIdentity(operation) then return Folded(StepOf(operation), line, Along(line, 0), 1); end;
    return Folded(StepOf(operation), line, if operation == TileReduction_SUM then Zeros{64} else One(line.grid.data_type), 0);
end;

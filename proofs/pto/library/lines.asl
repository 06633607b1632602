// Contracts on the routines that broadcast along, or fold, the rows or the columns of a tile.
// Each axis has its own, so that a proof rests only on the one that it needs.

// The element of a one-column tile that goes with a row, or of a one-row tile with a column.
pure func OnAxis(at: Position, axis: TileAxis) => Position
begin
    return if axis == TileAxis_Row then At(at.row, 0) else At(0, at.column);
end;

func AssumeIsLineOf(line: TileIndex, whole: TileIndex, axis: TileAxis)
begin
    Assume(_CommitIsDue && CapacityRegisterIsInRange());
    Assume(_Tiles[[line]].columns == (if axis == TileAxis_Row then 1 else _Tiles[[whole]].columns));
    Assume(IsRowMajorTile(_Tiles[[line]]) && IsRowMajorTile(_Tiles[[whole]]));
    Assume(IsArithmeticType(_Tiles[[line]].data_type) && IsArithmeticType(_Tiles[[whole]].data_type));
end;

func AssumeCanExpand(operation: TileExpandOperation, axis: TileAxis, destination: TileIndex, source: TileIndex,
                     broadcast: TileIndex)
begin
    Split(operation == TileExpand_COPY);
    Assume(operation != TileExpand_EXPDIF && _Tiles[[broadcast]].data_type == _Tiles[[destination]].data_type);
    if operation != TileExpand_COPY then AssumeAlike(_Tiles[[destination]], _Tiles[[source]]); end;
    AssumeIsLineOf(broadcast, destination, axis);
    Assume(IsDefinedTile(_Tiles[[broadcast]]) && IsDefinedTile(_Tiles[[source]]));
    SplitByStorage(_Tiles[[destination]], 8);
    SplitByStorage(_Tiles[[broadcast]], 8);
    Assume(TileOperandsLegal_ExecuteTileExpand(operation, axis, destination, source, broadcast));
    Assume((operation == TileExpand_DIV && IsIntegerType(_Tiles[[broadcast]].data_type)) ==> HasNoZero(_Tiles[[broadcast]]));
end;

func AssertExpanded(result: TileInfo, operation: TileExpandOperation, axis: TileAxis, a: TileInfo, b: TileInfo,
                    core_state: Word)
begin
    assert IsPublished(result) && HasRaised(core_state, b.data_type);
    if IsInValidRegion(result, _Probe) then
        let spread = ElementAt(b, OnAxis(_Probe, axis));
        if operation == TileExpand_COPY then
            assert HoldsAt(result, _Probe, spread);
        else
            assert Gives(result, Combined(TileExpandBinaryOperation(operation), b.data_type, ElementAt(a, _Probe), spread));
        end;
    end;
end;

// PTO-CONTRACT: {"id":"pto.handler.expand-row","function":"ExecuteTileExpand","contracts":["pto.library.*"],"summary":"Each element is combined with, or copied from, the one that is broadcast along its row"}
func RowExpandHandler(operation: TileExpandOperation, axis: TileAxis, destination: TileIndex, source: TileIndex,
                      broadcast: TileIndex)
begin
    Assume(axis == TileAxis_Row);
    AssumeCanExpand(operation, axis, destination, source, broadcast);
    let (a, b) = (_Tiles[[source]], _Tiles[[broadcast]]);
    let (before, core_state) = (Snapshot(), _SystemRegisters.core_state);
    ExecuteTileExpand(operation, axis, destination, source, broadcast);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    AssertExpanded(_Tiles[[destination]], operation, axis, a, b, core_state);
end;

// PTO-CONTRACT: {"id":"pto.handler.expand-column","function":"ExecuteTileExpand","contracts":["pto.library.*"],"summary":"Each element is combined with, or copied from, the one that is broadcast along its column"}
func ColumnExpandHandler(operation: TileExpandOperation, axis: TileAxis, destination: TileIndex, source: TileIndex,
                         broadcast: TileIndex)
begin
    Assume(axis == TileAxis_Column);
    AssumeCanExpand(operation, axis, destination, source, broadcast);
    let (a, b) = (_Tiles[[source]], _Tiles[[broadcast]]);
    let (before, core_state) = (Snapshot(), _SystemRegisters.core_state);
    ExecuteTileExpand(operation, axis, destination, source, broadcast);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    AssertExpanded(_Tiles[[destination]], operation, axis, a, b, core_state);
end;

// PTO-CONTRACT: {"id":"pto.handler.exponential","function":"ExecuteTileExpand","contracts":["pto.library.*","pto.family.exponential","pto.opaque.exponential"],"summary":"Each element gives the exponential of its difference from the one that is broadcast to it"}
func ExponentialHandler(operation: TileExpandOperation, axis: TileAxis, destination: TileIndex, source: TileIndex,
                        broadcast: TileIndex)
begin
    Split(axis);
    Assume(operation == TileExpand_EXPDIF && _Tiles[[broadcast]].data_type == _Tiles[[source]].data_type);
    Assume(HasSameShape(_Tiles[[source]], _Tiles[[destination]]));
    AssumeIsLineOf(broadcast, destination, axis);
    let (into, a, b) = (_Tiles[[destination]].data_type, _Tiles[[source]], _Tiles[[broadcast]]);
    Assume(IsDefinedTile(a) && IsDefinedTile(b) && IsExponentialPair(a.data_type, into));
    AssumeIsUnpacked(_Tiles[[destination]]);
    AssumeIsUnpacked(a);
    AssumeIsUnpacked(b);
    Assume(TileOperandsLegal_ExecuteTileExpand(operation, axis, destination, source, broadcast));
    let (before, core_state) = (Snapshot(), _SystemRegisters.core_state);
    ExecuteTileExpand(operation, axis, destination, source, broadcast);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    assert IsPublished(_Tiles[[destination]]) && OnlyRaisesFlags(core_state);
    if IsInValidRegion(a, _Probe) then
        let outcome = ExponentialDifference(a.data_type, into, ElementAt(a, _Probe), ElementAt(b, OnAxis(_Probe, axis)));
        assert Gives(_Tiles[[destination]], outcome);
    end;
end;

func AssumeCanReduce(operation: TileReductionOperation, axis: TileAxis, destination: TileIndex, source: TileIndex)
begin
    Assume(IsOneOfNineTypes(_Tiles[[source]].data_type));
    let data_type = if FindsPlace(operation) then TileDataType_U32 else _Tiles[[source]].data_type;
    Assume(_Tiles[[destination]].data_type == data_type);
    AssumeIsLineOf(destination, source, axis);
    Split(StartsFromIdentity(operation));
    SplitByStorage(_Tiles[[source]], 8);
    // One column has too few rows to be packed, and indices are too wide.
    if axis == TileAxis_Row || FindsPlace(operation) then
        AssumeIsUnpacked(_Tiles[[destination]]);
    else
        SplitByStorage(_Tiles[[destination]], 8);
    end;
    Assume(TileOperandsLegal_ExecuteTileReduction(operation, axis, destination, source));
end;

func AssertReduced(result: TileInfo, operation: TileReductionOperation, axis: TileAxis, a: TileInfo, core_state: Word)
begin
    assert IsPublished(result) && HasRaised(core_state, a.data_type);
    assert IsInValidRegion(result, _Probe) ==> HoldsAt(result, _Probe, Reduced(operation, ProbedLine(a, axis)));
end;

// PTO-CONTRACT: {"id":"pto.handler.fold-row","function":"ExecuteTileReduction","contracts":["pto.library.*"],"summary":"Each row gives its left fold"}
func RowFoldHandler(operation: TileReductionOperation, axis: TileAxis, destination: TileIndex, source: TileIndex)
begin
    Assume(axis == TileAxis_Row && !FindsPlace(operation));
    AssumeCanReduce(operation, axis, destination, source);
    let (a, before, core_state) = (_Tiles[[source]], Snapshot(), _SystemRegisters.core_state);
    ExecuteTileReduction(operation, axis, destination, source);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    AssertReduced(_Tiles[[destination]], operation, axis, a, core_state);
end;

// PTO-CONTRACT: {"id":"pto.handler.place-row","function":"ExecuteTileReduction","contracts":["pto.library.*"],"summary":"Each row gives the place of its winner"}
func RowPlaceHandler(operation: TileReductionOperation, axis: TileAxis, destination: TileIndex, source: TileIndex)
begin
    Assume(axis == TileAxis_Row && FindsPlace(operation));
    AssumeCanReduce(operation, axis, destination, source);
    let (a, before, core_state) = (_Tiles[[source]], Snapshot(), _SystemRegisters.core_state);
    ExecuteTileReduction(operation, axis, destination, source);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    AssertReduced(_Tiles[[destination]], operation, axis, a, core_state);
end;

// PTO-CONTRACT: {"id":"pto.handler.fold-column","function":"ExecuteTileReduction","contracts":["pto.library.*"],"summary":"Each column gives its left fold"}
func ColumnFoldHandler(operation: TileReductionOperation, axis: TileAxis, destination: TileIndex, source: TileIndex)
begin
    Assume(axis == TileAxis_Column && !FindsPlace(operation));
    AssumeCanReduce(operation, axis, destination, source);
    let (a, before, core_state) = (_Tiles[[source]], Snapshot(), _SystemRegisters.core_state);
    ExecuteTileReduction(operation, axis, destination, source);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    AssertReduced(_Tiles[[destination]], operation, axis, a, core_state);
end;

// PTO-CONTRACT: {"id":"pto.handler.place-column","function":"ExecuteTileReduction","contracts":["pto.library.*"],"summary":"Each column gives the place of its winner"}
func ColumnPlaceHandler(operation: TileReductionOperation, axis: TileAxis, destination: TileIndex, source: TileIndex)
begin
    Assume(axis == TileAxis_Column && FindsPlace(operation));
    AssumeCanReduce(operation, axis, destination, source);
    let (a, before, core_state) = (_Tiles[[source]], Snapshot(), _SystemRegisters.core_state);
    ExecuteTileReduction(operation, axis, destination, source);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    AssertReduced(_Tiles[[destination]], operation, axis, a, core_state);
end;

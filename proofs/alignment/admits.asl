// Which widths each kind of alignment admits.

pure func SameAlignment(a: ElemAlignment, b: ElemAlignment) => boolean
begin
    return a.divides == b.divides && a.exact == b.exact;
end;

// PTO-PROOF: {"id":"alignment.admits.multiple","requirements":["PTO-ALIGNMENT-ADMITS-001"],"summary":"The model's test for a multiple is divisibility, with 0 a multiple of everything and the only multiple of 0"}
func IsMultipleIsDivides(size: ElemSize, factor: ElemSize)
begin
    assert ElemIsMultiple(size, factor) == Divides(factor, size);
end;

// PTO-PROOF: {"id":"alignment.admits.rule","requirements":["PTO-ALIGNMENT-ADMITS-001"],"summary":"A stored piece admits 1 and its own width; any other alignment admits the divisors of its number"}
func AdmitsByKind(alignment: ElemAlignment, width: ElemSize)
begin
    assert ElemIsStoredPiece(alignment) == alignment.exact;
    if alignment.exact then
        assert ElemAdmits(alignment, width) == (width == 1 || width == alignment.divides);
    else
        assert ElemAdmits(alignment, width) == Divides(width, alignment.divides);
    end;
end;

// PTO-PROOF: {"id":"alignment.admits.scalar","requirements":["PTO-ALIGNMENT-ADMITS-001"],"summary":"Every alignment answers for every width, and admits 1"}
func OneIsAlwaysAdmitted(alignment: ElemAlignment, width: ElemSize)
begin
    assert ElemAdmits(alignment, width) || width != 1;
end;

// PTO-PROOF: {"id":"alignment.admits.one","requirements":["PTO-ALIGNMENT-ADMITS-001"],"summary":"ONE admits the width 1 and no other"}
func OneAdmitsOnlyOne(width: ElemSize)
begin
    assert ElemAdmits(ElemOne(), width) == (width == 1);
end;

// PTO-PROOF: {"id":"alignment.piece.whole","requirements":["PTO-ALIGNMENT-ADMITS-001"],"summary":"A stored piece is read whole, or one element at a time"}
func PiecesAreReadWhole(read: ElemSize, width: ElemSize)
begin
    assert ElemIsStoredPiece(ElemStoredPiece(read));
    assert ElemAdmits(ElemStoredPiece(read), width) == (width == 1 || width == read);
end;

// PTO-PROOF: {"id":"alignment.piece.only","requirements":["PTO-ALIGNMENT-ADMITS-001"],"summary":"ONE, `new`, `in_stride_order`, `dense_rows` and `at_start` never give a stored piece","bounds":["rank at most 8"],"abstract":{"ElemGcd":["GcdKeepsItsFirstInput"]}}
func NothingElseIsAPiece(geometry: ElemGeometry, size: ElemSize, element_bytes: ElemSize)
begin
    assert !ElemIsStoredPiece(ElemOne());
    assert !ElemIsStoredPiece(ElemNew(geometry));
    assert !ElemIsStoredPiece(ElemDenseRows(size));
    assert !ElemIsStoredPiece(ElemAtStart(size, element_bytes));
end;

// PTO-PROOF: {"id":"alignment.admits.divisors","requirements":["PTO-ALIGNMENT-ADMITS-001"],"summary":"Except for a stored piece, the divisors of an admitted width are admitted"}
func DivisorsOfAWidthAreAdmitted(alignment: ElemAlignment, width: ElemSize, divisor: ElemSize)
begin
    Assume(!ElemIsStoredPiece(alignment) && ElemAdmits(alignment, width) && Divides(divisor, width));
    if width > 0 then MultiplesAddUp(divisor, 0, alignment.divides DIVRM width, width); end;
    assert ElemAdmits(alignment, divisor);
end;

// PTO-PROOF: {"id":"alignment.piece.divisors","requirements":["PTO-ALIGNMENT-ADMITS-001"],"summary":"False: the divisors of an admitted width are always admitted","expect":{"kind":"assert","function":"DivisorsAreAlwaysAdmitted"}}
func DivisorsAreAlwaysAdmitted(alignment: ElemAlignment, width: ElemSize, divisor: ElemSize)
begin
    Assume(width > 0 && ElemAdmits(alignment, width) && Divides(divisor, width));
    assert ElemAdmits(alignment, divisor);
end;

// PTO-PROOF: {"id":"alignment.start.lines","requirements":["PTO-ALIGNMENT-START-001"],"summary":"`at_start` admits a width above 1 exactly when the start is a whole number of lines"}
func StartIsAWholeNumberOfLines(start_bytes: ElemSize, element_bytes: ElemSize, width: ElemSize)
begin
    Assume(width > 1);
    let size: integer = if element_bytes == 0 then 1 else element_bytes;
    DividesInTwoSteps(start_bytes, size, width);
    assert ElemAdmits(ElemAtStart(start_bytes, element_bytes), width) == Divides(size * width, start_bytes);
end;

// PTO-PROOF: {"id":"alignment.start.edges","requirements":["PTO-ALIGNMENT-START-001"],"summary":"A start at no whole element is aligned to ONE, and the buffer's own start to every width"}
func StartsAtTheEdges(start_bytes: ElemSize, element_bytes: ElemSize, width: ElemSize)
begin
    if element_bytes > 0 && !Divides(element_bytes, start_bytes) then
        assert SameAlignment(ElemAtStart(start_bytes, element_bytes), ElemOne());
    end;
    assert ElemAdmits(ElemAtStart(0, element_bytes), width);
end;

// PTO-PROOF: {"id":"alignment.operand","requirements":["PTO-ALIGNMENT-OPERAND-001","PTO-ALIGNMENT-ADMITS-001"],"summary":"A bound operand has its geometry's alignment; a storage-tiled one its finest column piece, or a piece of 1","bounds":["rank at most 8"],"abstract":{"ElemGcd":["GcdKeepsItsFirstInput"]}}
func OperandsFollowTheirStorage(operand: ElemOperand)
begin
    let alignment = ElemOfOperand(operand);
    assert ElemIsStoredPiece(alignment) == (operand.storage != ElemStorage_Strided);
    case operand.storage of
        when ElemStorage_Strided => assert SameAlignment(alignment, ElemNew(operand.geometry));
        when ElemStorage_AlongColumns => assert SameAlignment(alignment, ElemStoredPiece(operand.finest_tile));
        when ElemStorage_Unpartitioned, ElemStorage_DownRows => assert SameAlignment(alignment, ElemStoredPiece(1));
    end;
end;

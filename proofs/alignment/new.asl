// `new` against the launcher's rules.

// The launcher's rules for a width above 1.
pure func LauncherAllows(geometry: ElemGeometry, width: ElemSize) => boolean
begin
    return IsContiguous(geometry) && DividesRowAndStrides(width, geometry, geometry.rank - 1);
end;

pure func IsContiguous(geometry: ElemGeometry) => boolean
begin
    return geometry.rank > 0 && geometry.strides[[geometry.rank - 1]] == 1;
end;

pure func RowLength(geometry: ElemGeometry) => ElemSize
begin
    return geometry.shape[[geometry.rank - 1]];
end;

// Whether the width divides the innermost extent, and the strides of the first dims that step anywhere.
pure func DividesRowAndStrides(width: ElemSize, geometry: ElemGeometry, dims: integer) => boolean
begin
    var holds = Divides(width, RowLength(geometry));
    for dim = 0 to ELEM_MAX_RANK - 1 do
        let divides = Divides(width, geometry.strides[[dim]]);
        holds = holds && (dim >= dims || geometry.shape[[dim]] == 1 || divides);
    end;
    return holds;
end;

// PTO-PROOF: {"id":"alignment.new.divisors","requirements":["PTO-ALIGNMENT-NEW-001"],"summary":"The number that `new` gives has as its divisors 1 and the widths that the launcher's rules allow","bounds":["rank at most 8"],"invariants":["DimsSoFar"],"abstract":{"Divides":["DividesBasics"],"ElemGcd":[]}}
func NewHasTheAllowedDivisors(geometry: ElemGeometry, width: ElemSize)
begin
    let alignment = ElemNew(geometry);
    assert !alignment.exact;
    assert Divides(width, alignment.divides) == (width == 1 || LauncherAllows(geometry, width));
end;

// PTO-LOOP: {"function":"ElemNew","loop":1}
func DimsSoFar(dim: integer, divides: ElemSize, geometry: ElemGeometry, width: ElemSize)
begin
    Invariant(Divides(width, divides) == DividesRowAndStrides(width, geometry, dim));
    GcdHasTheCommonDivisors(divides, geometry.strides[[dim]], width);
end;

// PTO-PROOF: {"id":"alignment.new.rules","requirements":["PTO-ALIGNMENT-NEW-001"],"summary":"`new` admits a width above 1 exactly when the launcher's rules allow it","bounds":["rank at most 8"],"abstract":{"Divides":["DividesBasics"],"ElemIsMultiple":["IsMultipleIsDivides"],"ElemGcd":[]}}
func NewAdmitsWhatTheLauncherAllows(geometry: ElemGeometry, width: ElemSize)
begin
    Assume(width > 1);
    NewHasTheAllowedDivisors(geometry, width);
    assert ElemAdmits(ElemNew(geometry), width) == LauncherAllows(geometry, width);
end;

// PTO-PROOF: {"id":"alignment.new.lines","requirements":["PTO-ALIGNMENT-NEW-001"],"summary":"Every line of an admitted width is contiguous, starts at a multiple of the width, and stays in its row","bounds":["rank at most 8"],"invariants":["OffsetSoFar"],"abstract":{"Divides":["DividesBasics"],"ElemIsMultiple":["IsMultipleIsDivides"],"ElemGcd":["GcdKeepsItsFirstInput"]}}
func AdmittedLinesAreAligned(geometry: ElemGeometry, width: ElemSize, start: ElemSizes)
begin
    Assume(width > 1 && ElemAdmits(ElemNew(geometry), width));
    NewAdmitsWhatTheLauncherAllows(geometry, width);
    assert IsContiguous(geometry);
    let column = start[[geometry.rank - 1]];
    Assume(IsAnElement(start, geometry) && Divides(width, column));
    assert Divides(width, OffsetOf(start, geometry));
    MultiplesAreApart(width, column, RowLength(geometry));
    assert column + width <= RowLength(geometry);
end;

pure func IsAnElement(at: ElemSizes, geometry: ElemGeometry) => boolean
begin
    var inside = TRUE;
    for dim = 0 to ELEM_MAX_RANK - 1 do
        inside = inside && (dim >= geometry.rank || at[[dim]] < geometry.shape[[dim]]);
    end;
    return inside;
end;

pure func OffsetOf(at: ElemSizes, geometry: ElemGeometry) => integer
begin
    var offset: integer = 0;
    for dim = 0 to geometry.rank - 1 do offset = offset + at[[dim]] * geometry.strides[[dim]]; end;
    return offset;
end;

// PTO-LOOP: {"function":"OffsetOf","loop":1}
func OffsetSoFar(dim: integer, offset: integer, at: ElemSizes, geometry: ElemGeometry, width: ElemSize)
begin
    Invariant(Divides(width, offset));
    if dim < geometry.rank then
        let (index, stride) = (at[[dim]], geometry.strides[[dim]]);
        if Divides(width, stride) then MultiplesAddUp(width, offset, index, stride); end;
        if Divides(width, index) then MultiplesAddUp(width, offset, stride, index); end;
    end;
end;

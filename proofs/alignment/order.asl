// `in_stride_order`, whatever order a view names its dims in.

constant ORDER_MOST_DIMS = 4;

// For each place in a view, the dim of the buffer that stands there.
type DimOrder of array [[ORDER_MOST_DIMS]] of integer {0..ORDER_MOST_DIMS - 1};

// PTO-PROOF: {"id":"alignment.order.sorted","requirements":["PTO-ALIGNMENT-ORDER-001"],"summary":"`in_stride_order` is `new` of the dims by descending stride, equal strides keeping their order","bounds":["rank at most 4"],"abstract":{"ElemGcd":["GcdKeepsItsFirstInput"]}}
func StrideOrderIsAStableSort(geometry: ElemGeometry, order: DimOrder)
begin
    Assume(IsOrderOf(order, geometry) && DescendsStably(order, geometry));
    Split(geometry.rank);
    assert SameAlignment(ElemInStrideOrder(geometry), ElemNew(Reordered(geometry, order)));
end;

// PTO-PROOF: {"id":"alignment.order.divisors","requirements":["PTO-ALIGNMENT-ORDER-001"],"summary":"With at most one stride of 1, the divisors of `in_stride_order` follow from rules that name no order","bounds":["rank at most 4"],"abstract":{"Divides":["DividesBasics"],"ElemGcd":[]}}
func StrideOrderHasTheAllowedDivisors(geometry: ElemGeometry, width: ElemSize)
begin
    Assume(geometry.rank <= ORDER_MOST_DIMS && UnitStrides(geometry) <= 1);
    Split(geometry.rank);
    NewHasTheAllowedDivisors(ElemSortedByStride(geometry), width);
    let alignment = ElemInStrideOrder(geometry);
    assert !ElemIsStoredPiece(alignment);
    assert Divides(width, alignment.divides) == (width == 1 || AllowedInAnyOrder(geometry, width));
end;

// PTO-PROOF: {"id":"alignment.order.any","requirements":["PTO-ALIGNMENT-ORDER-001"],"summary":"With at most one stride of 1, `in_stride_order` gives the same for every order of the dims","bounds":["rank at most 4"],"abstract":{"Divides":["DividesBasics"],"ElemGcd":["GcdKeepsItsFirstInput"]}}
func OrderOfDimsDoesNotMatter(geometry: ElemGeometry, order: DimOrder)
begin
    Assume(IsOrderOf(order, geometry) && UnitStrides(geometry) <= 1);
    Split(geometry.rank);
    let view = Reordered(geometry, order);
    let (one, other) = (ElemInStrideOrder(geometry), ElemInStrideOrder(view));
    // Each of the two numbers divides the other.
    StrideOrderHasTheAllowedDivisors(geometry, one.divides);
    StrideOrderHasTheAllowedDivisors(view, one.divides);
    StrideOrderHasTheAllowedDivisors(geometry, other.divides);
    StrideOrderHasTheAllowedDivisors(view, other.divides);
    assert SameAlignment(one, other);
end;

// PTO-PROOF: {"id":"alignment.order.ties","requirements":["PTO-ALIGNMENT-ORDER-001"],"summary":"False: the order of the dims never matters, not even between two of stride 1","expect":{"kind":"assert","function":"OrderOfDimsNeverMatters"}}
func OrderOfDimsNeverMatters(rows: integer {1..2^64 - 1}, columns: integer {1..2^64 - 1})
begin
    assert SameAlignment(ElemInStrideOrder(MatrixView(rows, columns, 1, 1)),
                         ElemInStrideOrder(MatrixView(columns, rows, 1, 1)));
end;

// Whether the order names each of the geometry's dims once.
pure func IsOrderOf(order: DimOrder, geometry: ElemGeometry) => boolean
begin
    var holds = geometry.rank <= ORDER_MOST_DIMS;
    for place = 0 to ORDER_MOST_DIMS - 1 do
        if place < geometry.rank then
            holds = holds && order[[place]] < geometry.rank;
            for earlier = 0 to place - 1 do holds = holds && order[[earlier]] != order[[place]]; end;
        end;
    end;
    return holds;
end;

pure func DescendsStably(order: DimOrder, geometry: ElemGeometry) => boolean
begin
    var holds = TRUE;
    for place = 1 to ORDER_MOST_DIMS - 1 do
        let (before, dim) = (order[[place - 1]], order[[place]]);
        let fall = geometry.strides[[before]] - geometry.strides[[dim]];
        holds = holds && (place >= geometry.rank || fall > 0 || (fall == 0 && before < dim));
    end;
    return holds;
end;

pure func Reordered(geometry: ElemGeometry, order: DimOrder) => ElemGeometry
begin
    var view = geometry;
    for place = 0 to ORDER_MOST_DIMS - 1 do
        view.shape[[place]] = geometry.shape[[order[[place]]]];
        view.strides[[place]] = geometry.strides[[order[[place]]]];
    end;
    return view;
end;

pure func UnitStrides(geometry: ElemGeometry) => integer
begin
    var count: integer = 0;
    for dim = 0 to ELEM_MAX_RANK - 1 do
        if dim < geometry.rank && geometry.strides[[dim]] == 1 then count = count + 1; end;
    end;
    return count;
end;

// The launcher's rules, where the dim of stride 1 is the row. A broadcast dim would be finer still.
pure func AllowedInAnyOrder(geometry: ElemGeometry, width: ElemSize) => boolean
begin
    var holds = UnitStrides(geometry) == 1;
    for dim = 0 to geometry.rank - 1 do
        let (extent, stride) = (geometry.shape[[dim]], geometry.strides[[dim]]);
        let allowed = if stride == 1 then Divides(width, extent)
            else stride != 0 && (extent == 1 || Divides(width, stride));
        holds = holds && allowed;
    end;
    return holds;
end;

// The alignment of a view whose dims are named in any order.

// NDF-BEGIN: PTO-ALIGNMENT-ORDER-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// Up to rank 4, `in_stride_order` MUST be `new` of the dims sorted by descending stride, equal strides
// keeping their order. When at most one stride is 1, it MUST NOT depend on the order of the dims.
// NDF-END: PTO-ALIGNMENT-ORDER-001

// Each dim goes behind those with a greater stride, and behind earlier ones with the same.
pure func ElemSortedByStride(geometry: ElemGeometry) => ElemGeometry
begin
    var sorted = geometry;
    for dim = 0 to geometry.rank - 1 do
        let stride = geometry.strides[[dim]];
        var place: integer = 0;
        for other = 0 to geometry.rank - 1 do
            let theirs = geometry.strides[[other]];
            if theirs > stride || (theirs == stride && other < dim) then place = place + 1; end;
        end;
        sorted.shape[[place]] = geometry.shape[[dim]];
        sorted.strides[[place]] = stride;
    end;
    return sorted;
end;

pure func ElemInStrideOrder(geometry: ElemGeometry) => ElemAlignment
begin
    return ElemNew(ElemSortedByStride(geometry));
end;

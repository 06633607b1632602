// Views that are strided, broadcast or dense, and dims that step nowhere.

// PTO-PROOF: {"id":"alignment.views.strided","requirements":["PTO-ALIGNMENT-VIEWS-001"],"summary":"A view without dims, or strided or broadcast along its innermost dim, is aligned to ONE","bounds":["rank at most 8"]}
func StridedViewsAreAlignedToOne(geometry: ElemGeometry)
begin
    Assume(!IsContiguous(geometry));
    assert SameAlignment(ElemNew(geometry), ElemOne());
end;

// PTO-PROOF: {"id":"alignment.views.idle-dim","requirements":["PTO-ALIGNMENT-VIEWS-001"],"summary":"An outer dim that is broadcast, or has extent 1 and any stride, can be left out","bounds":["rank at most 8"],"abstract":{"ElemGcd":["GcdKeepsItsFirstInput"]}}
func IdleDimsCountForNothing(geometry: ElemGeometry, dim: integer {0..ELEM_MAX_RANK - 1})
begin
    Assume(dim < geometry.rank - 1 && (geometry.shape[[dim]] == 1 || geometry.strides[[dim]] == 0));
    assert SameAlignment(ElemNew(geometry), ElemNew(WithoutDim(geometry, dim)));
end;

pure func WithoutDim(geometry: ElemGeometry, dropped: integer) => ElemGeometry
begin
    var rest = geometry;
    rest.rank = (geometry.rank - 1) as integer {0..ELEM_MAX_RANK};
    for dim = 0 to ELEM_MAX_RANK - 2 do
        if dim >= dropped then
            rest.shape[[dim]] = geometry.shape[[dim + 1]];
            rest.strides[[dim]] = geometry.strides[[dim + 1]];
        end;
    end;
    return rest;
end;

// PTO-PROOF: {"id":"alignment.views.dense","requirements":["PTO-ALIGNMENT-VIEWS-001"],"summary":"`dense_rows` admits the divisors of a row, and is the alignment of any number of such rows","abstract":{"Divides":["DividesBasics"],"ElemIsMultiple":["IsMultipleIsDivides"],"ElemGcd":["GcdKeepsItsFirstInput"]}}
func DenseRowsAreAlignedToOneRow(rows: ElemSize, columns: ElemSize, width: ElemSize)
begin
    assert ElemAdmits(ElemDenseRows(columns), width) == Divides(width, columns);
    assert SameAlignment(ElemNew(MatrixView(rows, columns, columns, 1)), ElemDenseRows(columns));
end;

// PTO-PROOF: {"id":"alignment.views.examples","requirements":["PTO-ALIGNMENT-VIEWS-001","PTO-ALIGNMENT-NEW-001"],"summary":"A column turned into a row is as aligned as a dense row; [1,9,4] at [12,1,1] refuses 4; 126 admits 2 but not 4"}
func KnownViews(length: ElemSize)
begin
    assert SameAlignment(ElemNew(MatrixView(1, length, 1, 1)), ElemDenseRows(length));

    var windows = MatrixView(1, 9, 12, 1);
    (windows.rank, windows.shape[[2]], windows.strides[[2]]) = (3, 4, 1);
    assert !ElemAdmits(ElemNew(windows), 4);

    assert ElemAdmits(ElemDenseRows(126), 2) && !ElemAdmits(ElemDenseRows(126), 4);
end;

pure func MatrixView(rows: ElemSize, columns: ElemSize, row_stride: ElemSize, column_stride: ElemSize)
    => ElemGeometry
begin
    var view: ElemGeometry;
    view.rank = 2;
    (view.shape[[0]], view.shape[[1]]) = (rows, columns);
    (view.strides[[0]], view.strides[[1]]) = (row_stride, column_stride);
    return view;
end;

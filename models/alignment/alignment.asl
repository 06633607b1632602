// ElemAlignment: which line widths can read a buffer, counted in elements along its innermost dim.

// NDF-BEGIN: PTO-ALIGNMENT-ADMITS-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// Every alignment MUST admit the width 1. Besides that, a stored piece MUST admit its own width alone,
// and any other alignment exactly the divisors of its number. ONE MUST admit nothing else. Only
// `stored_piece` and a storage-tiled operand MUST give a stored piece.
// NDF-END: PTO-ALIGNMENT-ADMITS-001

// NDF-BEGIN: PTO-ALIGNMENT-NEW-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// Up to rank 8, `new` MUST admit a width above 1 exactly when the innermost stride is 1 and the width
// divides the innermost extent and the stride of each outer dim whose extent is not 1. Every line of
// an admitted width MUST then start at a multiple of that width, and end in the row where it starts.
// NDF-END: PTO-ALIGNMENT-NEW-001

// NDF-BEGIN: PTO-ALIGNMENT-VIEWS-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// Up to rank 8, a view without dims, or strided or broadcast along its innermost dim, MUST be aligned
// to ONE. An outer dim that is broadcast or has extent 1 MUST count for nothing. `dense_rows` MUST be
// the alignment of any number of rows that follow one another without a gap.
// NDF-END: PTO-ALIGNMENT-VIEWS-001

// NDF-BEGIN: PTO-ALIGNMENT-START-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// `at_start` MUST admit a width above 1 exactly when the start is a whole number of lines of that
// width, an element of 0 bytes counting as 1. So a start at no whole element MUST be aligned to ONE,
// and the start of the buffer to every width.
// NDF-END: PTO-ALIGNMENT-START-001

// NDF-BEGIN: PTO-ALIGNMENT-OPERAND-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// A bound operand MUST have the alignment of its geometry, unless it is storage-tiled. It MUST then be
// a stored piece: its finest tile's width if that tile runs along the columns, and otherwise 1.
// NDF-END: PTO-ALIGNMENT-OPERAND-001

constant ELEM_MAX_RANK = 8;

type ElemSizes of array [[ELEM_MAX_RANK]] of ElemSize;

// The first `rank` dims count, and the last of them is the innermost.
type ElemGeometry of record {
    rank: integer {0..ELEM_MAX_RANK},
    shape: ElemSizes,
    strides: ElemSizes
};

type ElemAlignment of record {
    divides: ElemSize,
    exact: boolean
};

// A storage-tiled buffer may have a partitioning, whose finest tile runs along one of the two axes.
type ElemStorage of enumeration {
    ElemStorage_Strided, ElemStorage_Unpartitioned, ElemStorage_AlongColumns, ElemStorage_DownRows
};

type ElemOperand of record {
    geometry: ElemGeometry,
    storage: ElemStorage,
    finest_tile: ElemSize
};

pure func ElemAlignedTo(divides: ElemSize) => ElemAlignment
begin
    return ElemAlignment { divides = divides, exact = FALSE };
end;

pure func ElemOne() => ElemAlignment
begin
    return ElemAlignedTo(1);
end;

pure func ElemNew(geometry: ElemGeometry) => ElemAlignment
begin
    let innermost = geometry.rank - 1;
    if innermost < 0 || geometry.strides[[innermost]] != 1 then return ElemOne(); end;
    var divides: ElemSize = geometry.shape[[innermost]];
    for dim = 0 to innermost - 1 do
        if geometry.shape[[dim]] != 1 then
            divides = ElemGcd(divides, geometry.strides[[dim]]);
        end;
    end;
    return ElemAlignedTo(divides);
end;

pure func ElemDenseRows(columns: ElemSize) => ElemAlignment
begin
    var row: ElemGeometry;
    row.rank = 1;
    row.shape[[0]] = columns;
    row.strides[[0]] = 1;
    return ElemNew(row);
end;

pure func ElemAtStart(start_bytes: ElemSize, element_bytes: ElemSize) => ElemAlignment
begin
    let size = Max(element_bytes, 1);
    if start_bytes MOD size != 0 then return ElemOne(); end;
    return ElemAlignedTo((start_bytes DIVRM size) as ElemSize);
end;

pure func ElemStoredPiece(read: ElemSize) => ElemAlignment
begin
    return ElemAlignment { divides = read, exact = TRUE };
end;

pure func ElemOfOperand(operand: ElemOperand) => ElemAlignment
begin
    case operand.storage of
        when ElemStorage_Strided => return ElemNew(operand.geometry);
        when ElemStorage_AlongColumns => return ElemStoredPiece(operand.finest_tile);
        otherwise => return ElemStoredPiece(1);
    end;
end;

pure func ElemIsStoredPiece(alignment: ElemAlignment) => boolean
begin
    return alignment.exact;
end;

pure func ElemAdmits(alignment: ElemAlignment, width: ElemSize) => boolean
begin
    if width == 1 then return TRUE; end;
    if alignment.exact then return width == alignment.divides; end;
    return ElemIsMultiple(alignment.divides, width);
end;

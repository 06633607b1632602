// Contracts on the bit-field routines. A field has `width` bits from bit `first`, and wraps past bit 63.

pure func RotatedDown(value: Word, places: integer {0..64}) => Word
begin
    return LSR(value :: value, places)[63:0];
end;

pure func LowOnes(width: integer {1..64}) => Word
begin
    return LSR(Ones{64}, 64 - width);
end;

pure func WrappedField(value: Word, width: integer {1..64}, first: integer {0..63}, signed: boolean) => Word
begin
    let top = LSL(RotatedDown(value, first), 64 - width);
    return if signed then ASR(top, 64 - width) else LSR(top, 64 - width);
end;

// PTO-CONTRACT: {"id":"pto.field.extract","function":"ExtractBitfield","contracts":[],"summary":"A field is extended with zeros or with its sign"}
func FieldIsExtracted(value: Word, width: integer {1..64}, first: integer {0..63}, signed: boolean)
begin
    Split(width);
    let field = ExtractBitfield(value, width, first, signed);
    assert field == WrappedField(value, width, first, signed);
end;

pure func WithFieldFilled(value: Word, width: integer {1..64}, first: integer {0..63}, ones: boolean) => Word
begin
    let mask = RotatedDown(LowOnes(width), 64 - first);
    return if ones then value OR mask else value AND NOT mask;
end;

// PTO-CONTRACT: {"id":"pto.field.fill","function":"ModifyBitfield","contracts":[],"summary":"A field is set or cleared, and the other bits stay"}
func FieldIsFilled(value: Word, width: integer {1..64}, first: integer {0..63}, ones: boolean)
begin
    Split(first);
    let result = ModifyBitfield(value, width, first, ones);
    assert result == WithFieldFilled(value, width, first, ones);
end;

pure func WithInterval(base: Word, source: Word, first: integer {0..63}, last: integer {0..63}) => Word
begin
    let mask = RotatedDown(LowOnes(UInt((last - first)[5:0]) + 1), 64 - first);
    return (base AND NOT mask) OR (RotatedDown(source, 64 - first) AND mask);
end;

// PTO-CONTRACT: {"id":"pto.field.insert","function":"InsertBitfield","contracts":[],"summary":"The source's low bits replace the interval from the first bit to the last"}
func IntervalIsReplaced(base: Word, source: Word, first: integer {0..63}, last: integer {0..63})
begin
    Split(first);
    let result = InsertBitfield(base, source, first, last);
    assert result == WithInterval(base, source, first, last);
end;

// The ones of the field, or else the zeros before the first one, from its top or from its bottom.
pure func CountInField(field: Word, width: integer {1..64}, from_top: boolean, ones: boolean) => Word
begin
    var count: integer = if ones then 0 else width;
    for n = 0 to 63 do
        if ones then
            if n < width && field[n] == '1' then count = count + 1; end;
        elsif from_top then
            if n < width && field[n] == '1' then count = (width - 1) - n; end;
        elsif 63 - n < width && field[63 - n] == '1' then
            count = 63 - n;
        end;
    end;
    return count[63:0];
end;

// PTO-CONTRACT: {"id":"pto.field.count","function":"CountBitfield","contracts":["pto.field.extract","pto.natural"],"summary":"The ones of a field are counted, or its zeros at one end"}
func FieldIsCounted(value: Word, width: integer {1..64}, first: integer {0..63}, from_top: boolean, ones: boolean)
begin
    Split(ones);
    Split(from_top);
    let count = CountBitfield(value, width, first, from_top, ones);
    assert count == CountInField(WrappedField(value, width, first, FALSE), width, from_top, ones);
end;

pure func WithBytesReversed(field: Word, width: integer {1..64}) => Word
begin
    var reversed: Word;
    for n = 0 to 7 do reversed[8 * n +: 8] = field[8 * (7 - n) +: 8]; end;
    return if width MOD 8 == 0 then LSR(reversed, 64 - width) else Zeros{64};
end;

// PTO-CONTRACT: {"id":"pto.field.reverse","function":"ReverseBitfieldBytes","contracts":["pto.field.extract"],"summary":"A field of whole bytes is reversed, and any other gives zero"}
func FieldIsReversed(value: Word, width: integer {1..64}, first: integer {0..63})
begin
    Split(width);
    let result = ReverseBitfieldBytes(value, width, first);
    assert result == WithBytesReversed(WrappedField(value, width, first, FALSE), width);
end;

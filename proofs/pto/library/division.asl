// Contracts on the signed and the double-width arithmetic, in terms of whole numbers.

// PTO-LOOP: {"function":"MultiplyWideUnsigned"}
func WideProductOfLowBits(bit_index: integer {0..64}, left: Word, right: Word, result: bits(128))
begin
    Split(bit_index);
    if bit_index > 0 then
        let step = if right[bit_index - 1] == '1' then 2 ^ (bit_index - 1) else 0;
        ProductDistributes(UInt(left), LowBits(right, bit_index - 1), step, LowBits(right, bit_index));
    end;
    Invariant(UInt(result) == (UInt(left) * LowBits(right, bit_index)) MOD 2 ^ 128);
end;

// PTO-CONTRACT: {"id":"pto.whole.wide","function":"MultiplyWideUnsigned","contracts":[],"invariants":["WideProductOfLowBits"],"summary":"The wide unsigned product is exact"}
func WideProductIsExact(left: Word, right: Word)
begin
    let product = MultiplyWideUnsigned(left, right);
    assert product == (UInt(left) * UInt(right))[127:0];
end;

// PTO-PROOF: {"id":"pto.whole.signs","contracts":[],"summary":"A product is that of the magnitudes, negated if the signs differ"}
func ProductOfMagnitudes(a: integer, b: integer, size_a: integer, size_b: integer)
begin
    Assume(size_a == Abs(a) && size_b == Abs(b));
    assert a * b == (if (a < 0) == (b < 0) then size_a * size_b else -(size_a * size_b));
end;

pure func MagnitudeOf(value: Word) => integer
begin
    return UInt(if value[63] == '1' then Zeros{64} - value else value);
end;

// PTO-CONTRACT: {"id":"pto.whole.signed-wide","function":"MultiplyWideSigned","contracts":["pto.whole.wide"],"summary":"The wide signed product is exact"}
func SignedWideProductIsExact(left: Word, right: Word)
begin
    Split(left[63]);
    Split(right[63]);
    ProductOfMagnitudes(SInt(left), SInt(right), MagnitudeOf(left), MagnitudeOf(right));
    let product = MultiplyWideSigned(left, right);
    assert product == (SInt(left) * SInt(right))[127:0];
end;

// Rounded toward zero. A divisor of zero gives zero.
pure func QuotientOf(dividend: Word, divisor: Word, signed: boolean) => Word
begin
    if IsZero(divisor) then return Zeros{64}; end;
    if !signed then return (UInt(dividend) DIVRM UInt(divisor))[63:0]; end;
    let size = (MagnitudeOf(dividend) DIVRM MagnitudeOf(divisor))[63:0];
    return if dividend[63] == divisor[63] then size else Zeros{64} - size;
end;

pure func RemainderOf(dividend: Word, divisor: Word, signed: boolean) => Word
begin
    return dividend - (UInt(QuotientOf(dividend, divisor, signed)) * UInt(divisor))[63:0];
end;

// PTO-CONTRACT: {"id":"pto.whole.quotient","function":"ScalarDivideUnsigned","contracts":["pto.word.divide"],"summary":"The unsigned quotient is rounded down"}
func UnsignedQuotientIsExact(dividend: Word, divisor: Word)
begin
    let quotient = ScalarDivideUnsigned(dividend, divisor);
    assert quotient == QuotientOf(dividend, divisor, FALSE);
end;

// PTO-CONTRACT: {"id":"pto.whole.signed-quotient","function":"ScalarDivideSigned","contracts":["pto.word.divide"],"summary":"The signed quotient is rounded toward zero, and wraps"}
func SignedQuotientIsExact(dividend: Word, divisor: Word)
begin
    let quotient = ScalarDivideSigned(dividend, divisor);
    assert quotient == QuotientOf(dividend, divisor, TRUE);
end;

// PTO-CONTRACT: {"id":"pto.whole.remainder","function":"ScalarRemainderUnsigned","contracts":["pto.word.divide","pto.word.multiply"],"summary":"The unsigned remainder is what the quotient leaves of the dividend"}
func UnsignedRemainderIsExact(dividend: Word, divisor: Word)
begin
    Split(IsZero(divisor));
    let remainder = ScalarRemainderUnsigned(dividend, divisor);
    assert remainder == RemainderOf(dividend, divisor, FALSE);
end;

// PTO-CONTRACT: {"id":"pto.whole.signed-remainder","function":"ScalarRemainderSigned","contracts":["pto.whole.signed-quotient","pto.word.multiply"],"summary":"The signed remainder is what the quotient leaves of the dividend"}
func SignedRemainderIsExact(dividend: Word, divisor: Word)
begin
    Split(IsZero(divisor));
    let remainder = ScalarRemainderSigned(dividend, divisor);
    assert remainder == RemainderOf(dividend, divisor, TRUE);
end;

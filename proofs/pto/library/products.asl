// The model multiplies and divides words one bit at a time. These contracts give the closed forms.

// PTO-PROOF: {"id":"pto.word.distributes","contracts":[],"summary":"A product grows by the multiple that its factor does"}
func ProductDistributes(factor: integer, before: integer, step: integer, after: integer)
begin
    Assume(after == before + step);
    assert factor * after == factor * before + factor * step;
end;

pure func LowBits(value: Word, count: integer) => integer
begin
    return UInt(value) MOD (2 ^ count);
end;

// PTO-LOOP: {"function":"MultiplyWord"}
func ProductOfLowBits(bit_index: integer {0..64}, left: Word, right: Word, result: Word)
begin
    Split(bit_index);
    if bit_index > 0 then
        let step = if right[bit_index - 1] == '1' then 2 ^ (bit_index - 1) else 0;
        ProductDistributes(UInt(left), LowBits(right, bit_index - 1), step, LowBits(right, bit_index));
    end;
    Invariant(UInt(result) == (UInt(left) * LowBits(right, bit_index)) MOD 2 ^ 64);
end;

// PTO-CONTRACT: {"id":"pto.word.multiply","function":"MultiplyWord","contracts":[],"invariants":["ProductOfLowBits"],"summary":"MultiplyWord gives the low 64 bits of the product"}
func MultiplyWordIsTheProduct(left: Word, right: Word)
begin
    let product = MultiplyWord(left, right);
    assert product == (UInt(left) * UInt(right))[63:0];
end;

// PTO-PROOF: {"id":"pto.word.doubles","contracts":[],"summary":"A product follows from that with half of its factor"}
func ProductDoubles(factor: integer, half: integer, whole: integer)
begin
    Assume(half == whole DIVRM 2);
    assert whole * factor == 2 * (half * factor) + (if whole == 2 * half then 0 else factor);
end;

// PTO-PROOF: {"id":"pto.word.quotient","contracts":[],"summary":"A remainder below the divisor settles the quotient"}
func RemainderSettlesQuotient(dividend: integer, divisor: integer, quotient: integer)
begin
    Assume(0 <= dividend - quotient * divisor && dividend - quotient * divisor < divisor);
    assert quotient == dividend DIVRM divisor && dividend - quotient * divisor == dividend MOD divisor;
end;

// PTO-LOOP: {"function":"DivideWordUnsigned"}
func QuotientOfHighBits(bit_index: integer {-1..63}, dividend: Word, divisor: Word, quotient: Word, remainder: bits(65))
begin
    Split(bit_index);
    let unit = 2 ^ (bit_index + 1);
    ProductDoubles(UInt(divisor), UInt(quotient) DIVRM (2 * unit), UInt(quotient) DIVRM unit);
    Invariant(UInt(remainder) < UInt(divisor) && UInt(quotient) MOD unit == 0);
    Invariant(UInt(dividend) DIVRM unit == (UInt(quotient) DIVRM unit) * UInt(divisor) + UInt(remainder));
end;

// PTO-CONTRACT: {"id":"pto.word.divide","function":"DivideWordUnsigned","contracts":[],"invariants":["QuotientOfHighBits"],"summary":"DivideWordUnsigned gives the quotient, rounded down"}
func DivideWordIsTheQuotient(dividend: Word, divisor: Word)
begin
    Assume(!IsZero(divisor));
    let quotient = DivideWordUnsigned(dividend, divisor);
    RemainderSettlesQuotient(UInt(dividend), UInt(divisor), UInt(quotient));
    assert UInt(quotient) == UInt(dividend) DIVRM UInt(divisor);
end;

pure func AsWord(n: integer {0..262144}) => Word
begin
    return n[63:0];
end;

// PTO-CONTRACT: {"id":"pto.natural","function":"NaturalToWord","contracts":[],"summary":"NaturalToWord gives the word of that value"}
func NaturalKeepsItsValue(n: integer {0..262144})
begin
    let word = NaturalToWord(n);
    assert word == AsWord(n);
end;

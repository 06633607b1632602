// IEEE 754 binary64, which ASL lacks: exact arithmetic on reals, rounded after each operation.

// NDF-BEGIN: PTO-OBJECTIVE-BINARY64-001
// ndf: kind=contract level=L1 layer=scalar status=accepted
// Scores and cycles MUST be computed in binary64: each sum, product and quotient is rounded to the
// nearest value, ties to even, overflows to an infinity, and is NaN where IEEE 754 says so. A value
// that enters a slot MUST become 0 if it is NaN or negative, and 2^128 - 1 if it is above that.
// NDF-END: PTO-OBJECTIVE-BINARY64-001

type Binary64Kind of enumeration { Binary64_Finite, Binary64_Infinite, Binary64_NaN };

// Only a finite value has a magnitude, and the sign of that field is ignored. NaN has no sign.
type Binary64 of record { kind: Binary64Kind, negative: boolean, magnitude: real };

pure func Binary64NaN() => Binary64
begin
    return Binary64 { kind = Binary64_NaN, negative = FALSE, magnitude = 0.0 };
end;

pure func Binary64Infinity(negative: boolean) => Binary64
begin
    return Binary64 { kind = Binary64_Infinite, negative = negative, magnitude = 0.0 };
end;

pure func Binary64IsZero(x: Binary64) => boolean
begin
    return x.kind == Binary64_Finite && x.magnitude == 0.0;
end;

// The nearest whole number, and the even one of two.
pure func Binary64NearestWhole(x: real) => integer
begin
    let above = RoundDown(x + 0.5);
    return if Real(above) == x + 0.5 then above - above MOD 2 else above;
end;

// The distance between neighbouring values here. Its exponent is found bit by bit.
pure func Binary64Spacing(magnitude: real) => real
begin
    var spacing = 2.0 ^ -1074;
    for position = 10 downto 0 do
        let wider = spacing * 2.0 ^ (2 ^ position);
        if magnitude >= wider * 2.0 ^ 52 then spacing = wider; end;
    end;
    return spacing;
end;

// The nearest value, as if there were no overflow.
pure func Binary64Round(magnitude: real) => real
begin
    let spacing = Binary64Spacing(magnitude);
    return Real(Binary64NearestWhole(magnitude / spacing)) * spacing;
end;

pure func Binary64Nearest(negative: boolean, magnitude: real) => Binary64
begin
    let rounded = Binary64Round(Abs(magnitude));
    if rounded >= 2.0 ^ 1024 then return Binary64Infinity(negative); end;
    return Binary64 { kind = Binary64_Finite, negative = negative, magnitude = rounded };
end;

pure func Binary64FromInteger(n: integer) => Binary64
begin
    return Binary64Nearest(n < 0, Real(n));
end;

// The number that a finite value stands for.
pure func Binary64Signed(x: Binary64) => real
begin
    return if x.negative then -Abs(x.magnitude) else Abs(x.magnitude);
end;

pure func Binary64Add(a: Binary64, b: Binary64) => Binary64
begin
    if a.kind == Binary64_NaN || b.kind == Binary64_NaN then return Binary64NaN(); end;
    if a.kind == Binary64_Infinite then
        if b.kind == Binary64_Infinite && a.negative != b.negative then return Binary64NaN(); end;
        return Binary64Infinity(a.negative);
    end;
    if b.kind == Binary64_Infinite then return Binary64Infinity(b.negative); end;
    let sum = Binary64Signed(a) + Binary64Signed(b);
    return Binary64Nearest(sum < 0.0 || (a.negative && b.negative), sum);
end;

pure func Binary64Multiply(a: Binary64, b: Binary64) => Binary64
begin
    if a.kind == Binary64_NaN || b.kind == Binary64_NaN then return Binary64NaN(); end;
    let negative = a.negative != b.negative;
    if a.kind == Binary64_Infinite || b.kind == Binary64_Infinite then
        if Binary64IsZero(a) || Binary64IsZero(b) then return Binary64NaN(); end;
        return Binary64Infinity(negative);
    end;
    return Binary64Nearest(negative, a.magnitude * b.magnitude);
end;

pure func Binary64Divide(a: Binary64, b: Binary64) => Binary64
begin
    if a.kind == Binary64_NaN || b.kind == Binary64_NaN then return Binary64NaN(); end;
    let negative = a.negative != b.negative;
    if b.kind == Binary64_Infinite then
        return if a.kind == Binary64_Infinite then Binary64NaN() else Binary64Nearest(negative, 0.0);
    end;
    if a.kind == Binary64_Infinite then return Binary64Infinity(negative); end;
    if Binary64IsZero(b) then
        return if Binary64IsZero(a) then Binary64NaN() else Binary64Infinity(negative);
    end;
    return Binary64Nearest(negative, a.magnitude / b.magnitude);
end;

// Rounds up, or else to the nearest with halves away from zero, and saturates to 128 bits.
pure func Binary64ToSlot(x: Binary64, up: boolean) => ObjectiveSlot
begin
    if x.kind == Binary64_NaN || x.negative then return 0; end;
    if x.kind == Binary64_Infinite then return OBJECTIVE_LARGEST_SLOT; end;
    let whole = if up then RoundUp(Abs(x.magnitude)) else RoundDown(Abs(x.magnitude) + 0.5);
    return Min(whole, OBJECTIVE_LARGEST_SLOT) as ObjectiveSlot;
end;

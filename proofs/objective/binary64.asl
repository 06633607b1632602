// What the binary64 arithmetic does. Other proofs know rounding only by the first two facts here.

// PTO-AXIOM: {"id":"objective.rounding.monotone","summary":"Rounding to binary64 is monotone: a greater number never rounds to a smaller one"}
func Binary64RoundIsMonotone(x: real, y: real)
begin
    Assume(0.0 <= x && x <= y);
    assert Binary64Round(x) <= Binary64Round(y);
end;

// PTO-PROOF: {"id":"objective.rounding.sign","requirements":["PTO-OBJECTIVE-BINARY64-001"],"summary":"Rounding never makes a magnitude negative, and at most doubles it","abstract":{"Binary64Spacing":["Binary64SpacingLeaves53Bits"]}}
func Binary64RoundKeepsSign(x: real)
begin
    Assume(x >= 0.0);
    assert 0.0 <= Binary64Round(x) && Binary64Round(x) <= 2.0 * x;
end;

// PTO-PROOF: {"id":"objective.rounding.spacing","requirements":["PTO-OBJECTIVE-BINARY64-001"],"summary":"The spacing is at least 2^-1074, and above that leaves 53 significant bits"}
func Binary64SpacingLeaves53Bits(x: real)
begin
    let spacing = Binary64Spacing(x);
    assert spacing == 2.0 ^ -1074 || (spacing > 2.0 ^ -1074 && x >= spacing * 2.0 ^ 52);
    assert x < spacing * 2.0 ^ 53 || x >= 2.0 ^ 1026;
end;

// PTO-PROOF: {"id":"objective.rounding.nearest","requirements":["PTO-OBJECTIVE-BINARY64-001"],"summary":"Rounding gives the nearest multiple of the spacing, and the even one of two","abstract":{"Binary64Spacing":["Binary64SpacingLeaves53Bits"]}}
func Binary64RoundIsNearest(x: real)
begin
    let spacing = Binary64Spacing(x);
    let exact = x / spacing;
    let steps = Binary64NearestWhole(exact);
    assert Binary64Round(x) == Real(steps) * spacing;
    assert Abs(Real(steps) - exact) < 0.5 || (Abs(Real(steps) - exact) == 0.5 && IsEven(steps));
end;

// PTO-PROOF: {"id":"objective.rounding.edges","requirements":["PTO-OBJECTIVE-BINARY64-001"],"summary":"Rounding is right at 2^53, for one tenth, at the least value and at the overflow"}
func Binary64RoundsAtTheEdges()
begin
    assert Binary64Round(2.0 ^ 53 - 1.0) == 2.0 ^ 53 - 1.0;
    assert Binary64Round(2.0 ^ 53 + 1.0) == 2.0 ^ 53 && Binary64Round(2.0 ^ 53 + 3.0) == 2.0 ^ 53 + 4.0;
    assert Binary64Round(0.1) == Real(0x1999999999999A) / 2.0 ^ 56;
    assert Binary64Round(2.0 ^ -1075) == 0.0 && Binary64Round(1.5 * 2.0 ^ -1075) == 2.0 ^ -1074;
    assert Binary64Round(3.0 * 2.0 ^ -1075) == 2.0 ^ -1073;
    let halfway = 2.0 ^ 1024 - 2.0 ^ 970;
    assert Binary64Nearest(FALSE, halfway - 1.0).magnitude == 2.0 ^ 1024 - 2.0 ^ 971;
    assert IsInfinite(Binary64Nearest(FALSE, halfway));
end;

// PTO-PROOF: {"id":"objective.binary64.integer","requirements":["PTO-OBJECTIVE-BINARY64-001"],"summary":"An integer is converted by rounding it","abstract":{"Binary64Round":["Binary64RoundKeepsSign"]}}
func Binary64IntegerIsRounded(n: integer)
begin
    assert IsRoundedFrom(Binary64FromInteger(n), n < 0, Real(n));
end;

// PTO-PROOF: {"id":"objective.binary64.add","requirements":["PTO-OBJECTIVE-BINARY64-001"],"summary":"A sum is the exact one rounded, with IEEE 754's infinities, NaN and sign of zero","abstract":{"Binary64Round":["Binary64RoundKeepsSign"]}}
func Binary64SumIsIeee(a: Binary64, b: Binary64)
begin
    let sum = Binary64Add(a, b);
    if IsNaN(a) || IsNaN(b) || (IsInfinite(a) && IsInfinite(b) && a.negative != b.negative) then
        assert IsTheNaN(sum);
    elsif IsInfinite(a) || IsInfinite(b) then
        assert IsTheInfinity(sum, if IsInfinite(a) then a.negative else b.negative);
    else
        let exact = ValueOf(a) + ValueOf(b);
        assert IsRoundedFrom(sum, if exact == 0.0 then a.negative && b.negative else exact < 0.0, exact);
    end;
end;

// PTO-PROOF: {"id":"objective.binary64.multiply","requirements":["PTO-OBJECTIVE-BINARY64-001"],"summary":"A product is the exact one rounded; zero times infinity is NaN","abstract":{"Binary64Round":["Binary64RoundKeepsSign"]}}
func Binary64ProductIsIeee(a: Binary64, b: Binary64)
begin
    let product = Binary64Multiply(a, b);
    if IsNaN(a) || IsNaN(b) || (IsInfinite(a) && IsNought(b)) || (IsNought(a) && IsInfinite(b)) then
        assert IsTheNaN(product);
    elsif IsInfinite(a) || IsInfinite(b) then
        assert IsTheInfinity(product, a.negative != b.negative);
    else
        assert IsRoundedFrom(product, a.negative != b.negative, a.magnitude * b.magnitude);
    end;
end;

// PTO-PROOF: {"id":"objective.binary64.divide","requirements":["PTO-OBJECTIVE-BINARY64-001"],"summary":"A quotient is the exact one rounded; 0/0 and infinity/infinity are NaN","abstract":{"Binary64Round":["Binary64RoundKeepsSign"]}}
func Binary64QuotientIsIeee(a: Binary64, b: Binary64)
begin
    let quotient = Binary64Divide(a, b);
    if IsNaN(a) || IsNaN(b) || (IsInfinite(a) && IsInfinite(b)) || (IsNought(a) && IsNought(b)) then
        assert IsTheNaN(quotient);
    elsif IsInfinite(a) || IsNought(b) then
        assert IsTheInfinity(quotient, a.negative != b.negative);
    elsif IsInfinite(b) then
        assert IsNought(quotient) && quotient.negative == (a.negative != b.negative);
    else
        assert IsRoundedFrom(quotient, a.negative != b.negative, a.magnitude / b.magnitude);
    end;
end;

// PTO-PROOF: {"id":"objective.binary64.slot","requirements":["PTO-OBJECTIVE-BINARY64-001","PTO-OBJECTIVE-WEIGHTED-001","PTO-OBJECTIVE-ROOFLINE-001"],"summary":"A slot takes 0 for NaN and negatives, saturates, and else is rounded up or to the nearest"}
func Binary64SlotSaturates(x: Binary64, up: boolean)
begin
    let slot = Real(Binary64ToSlot(x, up));
    let top = 2.0 ^ 128 - 1.0;
    if IsNaN(x) || x.negative then
        assert slot == 0.0;
    elsif IsInfinite(x) || ValueOf(x) >= top then
        assert slot == top;
    elsif up then
        assert slot - 1.0 < ValueOf(x) && ValueOf(x) <= slot;
    else
        assert slot - 0.5 <= ValueOf(x) && ValueOf(x) < slot + 0.5;
    end;
end;

pure func IsTheNaN(x: Binary64) => boolean
begin
    return IsNaN(x) && !x.negative && x.magnitude == 0.0;
end;

pure func IsTheInfinity(x: Binary64, negative: boolean) => boolean
begin
    return IsInfinite(x) && x.negative == negative && x.magnitude == 0.0;
end;

pure func IsRoundedFrom(x: Binary64, negative: boolean, exact: real) => boolean
begin
    let rounded = Binary64Round(Abs(exact));
    if rounded >= 2.0 ^ 1024 then return IsTheInfinity(x, negative); end;
    return IsFinite(x) && x.negative == negative && x.magnitude == rounded;
end;

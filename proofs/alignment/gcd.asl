// Euclid's loop, and the facts by which the other proofs know it.

// PTO-PROOF: {"id":"alignment.gcd.divisors","requirements":["PTO-ALIGNMENT-GCD-001"],"summary":"Euclid's loop ends, and its result has exactly the common divisors of its inputs","invariants":["CommonDivisorsStay"],"abstract":{"Divides":["DividesBasics"]}}
func GcdHasTheCommonDivisors(a: ElemSize, b: ElemSize, factor: ElemSize)
begin
    assert Divides(factor, ElemGcd(a, b)) == (Divides(factor, a) && Divides(factor, b));
end;

// PTO-LOOP: {"function":"ElemGcd","loop":1}
func CommonDivisorsStay(a: ElemSize, b: ElemSize, x: ElemSize, y: ElemSize, factor: ElemSize)
begin
    Invariant((Divides(factor, x) && Divides(factor, y)) == (Divides(factor, a) && Divides(factor, b)));
    Decreases(y);
    if y > 0 && Divides(factor, y) then MultiplesAddUp(factor, x MOD y, x DIVRM y, y); end;
end;

// PTO-PROOF: {"id":"alignment.gcd.greatest","requirements":["PTO-ALIGNMENT-GCD-001"],"summary":"The result divides both inputs, and no greater number does, unless all are 0","abstract":{"Divides":["DividesBasics"],"ElemGcd":[]}}
func GcdIsTheGreatestCommonDivisor(a: ElemSize, b: ElemSize, other: ElemSize)
begin
    GcdHasTheCommonDivisors(a, b, other);
    let gcd = ElemGcd(a, b);
    GcdHasTheCommonDivisors(a, b, gcd);
    assert Divides(gcd, a) && Divides(gcd, b);
    if a == 0 && b == 0 then
        GcdHasTheCommonDivisors(a, b, 0);
        assert gcd == 0;
    else
        assert (Divides(other, a) && Divides(other, b)) ==> other <= gcd;
    end;
end;

// PTO-PROOF: {"id":"alignment.gcd.neutral","requirements":["PTO-ALIGNMENT-GCD-001"],"summary":"The result is the first input if the second is 0 or the same","abstract":{"Divides":["DividesBasics"],"ElemGcd":[]}}
func GcdKeepsItsFirstInput(a: ElemSize, b: ElemSize)
begin
    GcdHasTheCommonDivisors(a, b, a);
    let gcd = ElemGcd(a, b);
    GcdHasTheCommonDivisors(a, b, gcd);
    assert (b == 0 || b == a) ==> gcd == a;
end;

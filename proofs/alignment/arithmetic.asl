// Lemmas about whole numbers of any size. The depthwise suite uses them too.

// Only 0 is a multiple of 0.
pure func Divides(factor: integer, number: integer) => boolean
begin
    return if factor <= 0 then number == 0 else number MOD factor == 0;
end;

// PTO-PROOF: {"id":"alignment.lemma.divides","requirements":["PTO-ALIGNMENT-GCD-001"],"summary":"1 divides everything, everything divides 0 and itself, and no divisor of a positive number exceeds it"}
func DividesBasics(factor: integer, number: integer)
begin
    let divides = Divides(factor, number);
    assert (factor == 1 || number == 0 || (number == factor && factor > 0)) ==> divides;
    assert (divides && number > 0) ==> (0 < factor && factor <= number);
end;

// PTO-PROOF: {"id":"alignment.lemma.quotient","requirements":["PTO-ALIGNMENT-GCD-001"],"summary":"A quotient and a remainder are unique"}
func QuotientIsUnique(number: integer, divisor: integer, quotient: integer, remainder: integer)
begin
    Assume(number == divisor * quotient + remainder && 0 <= remainder && remainder < divisor);
    assert number DIVRM divisor == quotient && number MOD divisor == remainder;
end;

// PTO-PROOF: {"id":"alignment.lemma.combination","requirements":["PTO-ALIGNMENT-GCD-001"],"summary":"Adding a multiple of a multiple of a number changes nothing about being divisible by it"}
func MultiplesAddUp(factor: integer, a: integer, k: integer, b: integer)
begin
    Assume(Divides(factor, b));
    if factor > 0 then
        QuotientIsUnique(a + k * b, factor, a DIVRM factor + k * (b DIVRM factor), a MOD factor);
    end;
    assert Divides(factor, a + k * b) == Divides(factor, a);
end;

// PTO-PROOF: {"id":"alignment.lemma.next-multiple","requirements":["PTO-ALIGNMENT-NEW-001"],"summary":"Two different multiples of a number are at least that far apart"}
func MultiplesAreApart(factor: integer, less: integer, more: integer)
begin
    Assume(Divides(factor, less) && Divides(factor, more) && less < more);
    assert less + factor <= more;
end;

// PTO-PROOF: {"id":"alignment.lemma.two-steps","requirements":["PTO-ALIGNMENT-START-001"],"summary":"A product divides a number exactly when its factors do so one after the other"}
func DividesInTwoSteps(number: integer, first: integer, second: integer)
begin
    Assume(first > 0 && second > 0);
    let quotient = number DIVRM first;
    QuotientIsUnique(number, first * second, quotient DIVRM second, first * (quotient MOD second) + number MOD first);
    assert Divides(first * second, number) == (Divides(first, number) && Divides(second, quotient));
end;

// False for n = 1. The two variables called next are different ones.
// PTO-LOOP: {"function":"Claim","loop":2}
func SoFar(s: integer, next: integer)
begin
    Invariant(s == next);
end;

// PTO-PROOF: {"id":"ghost.rebound","invariants":["SoFar"]}
func Claim(n: integer {0..1000})
begin
    for k = 0 to 0 do let next: integer = k; end;
    var s: integer = 0;
    for i = 1 to n do
        let next: integer = s + 1;
        s = next;
    end;
    assert s == 0;
end;

func main() => integer begin Claim(1); return 0; end;

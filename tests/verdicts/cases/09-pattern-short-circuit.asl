// False: every pattern is evaluated, and one divides by zero for n = 0.
// PTO-PROOF: {"id":"patterns.all"}
func Claim(n: integer {0..8})
begin
    assert 0 IN {0, 8 DIVRM n};
end;

func main() => integer begin Claim(0); return 0; end;

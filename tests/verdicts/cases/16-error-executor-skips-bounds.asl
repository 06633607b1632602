// Both are false: the bounds of a cast and the limit of an empty loop are evaluated.
// PTO-PROOF: {"id":"bounds.cast"}
func Cast(x: integer, n: integer {0..8}) begin - = (x MOD 2) + (x - x) as integer {0, 1, 8 DIVRM n}; end;
// PTO-PROOF: {"id":"bounds.limit"}
func Limit(n: integer {0..8}) begin for i = 1 to 0 looplimit 8 DIVRM n do pass; end; end;

func main() => integer begin Limit(0); return 0; end;

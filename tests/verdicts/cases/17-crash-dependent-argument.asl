// ASLRef refuses the declaration of Low.
func Low(n: integer {1..8}, x: integer {0..n}) => integer begin return x; end;
// PTO-PROOF: {"id":"cr.dependent"}
func P(x: integer {0..9}) begin - = Low(3, x); end;
func main() => integer begin P(2); return 0; end;

// False: Drain(11) passes its loop limit. The measure is given only for n = 5.
func Drain(n: integer {0..100})
begin
    var left: integer = n;
    while left > 0 looplimit 10 do left = left - 1; end;
end;

func Falls(measure: integer)
begin
    Decreases(measure);
end;

// PTO-LOOP: {"function":"Drain","loop":1}
func SoFar(n: integer, left: integer)
begin
    if n == 5 then Falls(left); end;
end;

// PTO-PROOF: {"id":"measure.helper","invariants":["SoFar"]}
func Claim(n: integer {0..100}) begin Drain(n); end;

func main() => integer begin Claim(11); return 0; end;

// The lemma is true and the claim false: Scale(3) is 7.
pure func Double(x: integer) => integer begin return 2 * x; end;

pure func Scale(x: integer) => integer recurselimit 1
begin
    return Double(x) + 1;
end;

// PTO-PROOF: {"id":"depth.lemma"}
func ScaleIsOdd(x: integer) begin assert Scale(x) == Double(x) + 1; end;

// PTO-PROOF: {"id":"depth.claim","abstract":{"Double":["ScaleIsOdd"]}}
func Claim(x: integer) begin assert Scale(x) != 7; end;

func main() => integer begin Claim(3); return 0; end;

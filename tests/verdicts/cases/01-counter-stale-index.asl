// False: Triangle(2) is 3. The inner loop's bound changes with the outer one's index.
pure func Triangle(n: integer {1..1000}) => integer
begin
    var last: integer = 0;
    for round = 0 to 1 do
        let rows = if round == 0 then 1 else n;
        var count: integer = 0;
        for i = 1 to rows do
            for j = 1 to i do count = count + 1; end;
        end;
        last = count;
    end;
    return last;
end;

// PTO-PROOF: {"id":"stale.index"}
func Claim(n: integer {1..1000})
begin
    assert Triangle(n) <= n;
end;

func main() => integer begin Claim(2); return 0; end;

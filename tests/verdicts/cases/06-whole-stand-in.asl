// False for x = 1 and C[[0]] = 1. Each sum needs a stand-in of its own.
var A: array [[20]] of integer;
var B: array [[20]] of integer;
var C: array [[40]] of integer;
var D: array [[64]] of bits(8);

// PTO-PROOF: {"id":"sums.whole"}
func Claim(x: integer, d: boolean)
begin
    var a: integer = 0; var b: integer = 0; var c: integer = 0;
    for i = 0 to 19 do a = a + A[[i]]; b = b + B[[i]]; end;
    for i = 0 to 39 do c = c + C[[i]]; end;
    let part = (if x > 0 then a else 0) + (if x > 0 then b else 0);
    let total = c + part;
    var w = Zeros{8};
    for i = 0 to 63 do w = w XOR (if d then D[[i]] else NOT D[[i]]); end;
    if total != 7 && x > 0 && w != Ones{8} then
        assert (total > 0) == (part > 0);
    end;
end;

func main() => integer begin C[[0]] = 1; Claim(1, TRUE); return 0; end;

// False: Mode has K's type, and not just its value.
constant K: integer {0..10} = 5;
var Mode: integer {} = K;
var Table: array [[6]] of bits(8);

func Lookup() => bits(8) begin return Table[[Mode]]; end;

// PTO-PROOF: {"id":"types.pending"}
func Claim() begin assert Mode == 5; end;

func main() => integer begin Mode = 7; println "assigned"; Claim(); return 0; end;

// False: a nested target's index is evaluated twice.
type Slot of record {value: integer};
var Slots: array [[4]] of Slot;
var Next: integer;
func Take() => integer begin Next = Next + 1; return Next - 1; end;

// PTO-PROOF: {"id":"order.twice"}
func Claim()
begin
    Next = 0;
    Slots[[Take()]].value = 4;
    assert Next == 1;
end;

func main() => integer begin Claim(); return 0; end;

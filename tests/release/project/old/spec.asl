// NDF-BEGIN: PTO-DEMO-HALF-001
// ndf: kind=contract level=L1 layer=scalar status=accepted
// Twice the half of a number MUST NOT exceed it.
// NDF-END: PTO-DEMO-HALF-001
func Half(n: integer {0..99}) => integer
begin
    return n DIVRM 2;
end;

config STEP: integer {1..2} = 1;
var Count: integer {0..3};

// Fails when the count is full.
func Bump()
begin
    Count = (Count + STEP) as integer {0..3};
end;

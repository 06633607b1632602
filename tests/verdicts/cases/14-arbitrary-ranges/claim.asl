// True of the old revision, and false of the new one.
// PTO-PROOF: {"id":"pick.small"}
func Claim() begin assert Pick(Zeros{32}, Zeros{32}, 19535305[31:0]) <= 2; end;

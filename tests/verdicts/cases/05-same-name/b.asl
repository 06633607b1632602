// False: the two files' Count are different variables.
var Count: integer;
// PTO-PROOF: {"id":"names.same"}
func Same() begin assert Count == CountOfA(); end;
// The same claim after a write shows that they are two variables: it is refuted.
// PTO-PROOF: {"id":"names.control"}
func Control() begin Count = 1; assert Count == CountOfA(); end;

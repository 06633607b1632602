// Encodings that must be rejected.

// PTO-PROOF: {"id":"pto.reserved.xb","requirements":["PTO-BLOCK-XB-RESERVED-001"],"summary":"Every XB word is an illegal instruction, without effect"}
func XbIsReserved(operands: bits(17))
begin
    AssertRaises{32}(operands :: '110111110000001', CommandFaultDue(FALSE, TRUE));
end;

// PTO-PROOF: {"id":"pto.reserved.esave","requirements":["PTO-BLOCK-ESAVE-RESERVED-001"],"summary":"Every ESAVE word is an illegal instruction, without effect"}
func EsaveIsReserved(first: bits(5), second: bits(5), third: bits(5))
begin
    AssertRaises{32}(third :: '00' :: second :: first :: '010' :: '000000110001', CommandFaultDue(FALSE, TRUE));
end;

// PTO-PROOF: {"id":"pto.reserved.ercov","requirements":["PTO-BLOCK-ERCOV-RESERVED-001"],"summary":"Every ERCOV word is an illegal instruction, without effect"}
func ErcovIsReserved(first: bits(5), second: bits(5), third: bits(5))
begin
    AssertRaises{32}(third :: '00' :: second :: first :: '011' :: '000000110001', CommandFaultDue(FALSE, TRUE));
end;

// Six branches compare two registers, and two compare one with zero.
// PTO-PROOF: {"id":"pto.reserved.branches","requirements":["PTO-ARCH-CONDITIONAL-BRANCH-RESERVATION-001"],"summary":"Every word of the eight conditional branches is an illegal instruction, without effect"}
func ConditionalBranchesAreReserved(branch: integer {0..7}, high: bits(17), low: bits(5))
begin
    Split(branch);
    let (test, opcode) = if branch < 6 then (branch[2:0], '0100111') else ((branch - 5)[2:0], '0110111');
    AssertRaises{32}(high :: test :: low :: opcode, Fault_IllegalInstruction);
end;

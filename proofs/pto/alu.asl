// Integer arithmetic, from the instruction word to the whole state.

// Bit 4 of the opcode selects an immediate right operand, and bit 5 the W form.
pure func AluWord(high: bits(12), left: bits(5), operation: bits(3), destination: bits(5),
                  narrow: boolean, immediate: boolean) => bits(32)
begin
    return high :: left :: operation :: destination :: '0' :: FlagBit(narrow) :: FlagBit(immediate) :: '0101';
end;

pure func AtWidth(narrow: boolean, result: Word) => Word
begin
    return if narrow then AsWordResult(result) else result;
end;

func AssertLongImmediate(operation: bits(3), narrow: boolean, destination: bits(5), source: bits(5),
                         immediate: bits(24), result: Word)
begin
    Split(narrow);
    let word = LongWord(AluWord(immediate[11:0], source, operation, destination, narrow, TRUE), immediate[23:12]);
    AssertDelivers{48}(word, SourceFault(source), destination, AtWidth(narrow, result));
end;

// PTO-PROOF: {"id":"pto.alu.hl-addi","requirements":["PTO-HL-ADDI-CONTRACT-001","PTO-HL-ADDIW-CONTRACT-001"],"summary":"HL.ADDI and HL.ADDIW add an unsigned 24-bit immediate, and do nothing else"}
func HlAddiIsExact(narrow: boolean, destination: bits(5), source: bits(5), immediate: bits(24))
begin
    AssertLongImmediate('000', narrow, destination, source, immediate,
                        SourceValue(source) + ZeroExtend{64}(immediate));
end;

// PTO-PROOF: {"id":"pto.alu.hl-subi","requirements":["PTO-HL-SUBI-CONTRACT-001","PTO-HL-SUBIW-CONTRACT-001"],"summary":"HL.SUBI and HL.SUBIW subtract an unsigned 24-bit immediate, and do nothing else"}
func HlSubiIsExact(narrow: boolean, destination: bits(5), source: bits(5), immediate: bits(24))
begin
    AssertLongImmediate('001', narrow, destination, source, immediate,
                        SourceValue(source) - ZeroExtend{64}(immediate));
end;

// PTO-PROOF: {"id":"pto.alu.hl-andi","requirements":["PTO-HL-ANDI-CONTRACT-001","PTO-HL-ANDIW-CONTRACT-001"],"summary":"HL.ANDI and HL.ANDIW AND with a signed 24-bit immediate, and do nothing else"}
func HlAndiIsExact(narrow: boolean, destination: bits(5), source: bits(5), immediate: bits(24))
begin
    AssertLongImmediate('010', narrow, destination, source, immediate,
                        SourceValue(source) AND SignExtend{64}(immediate));
end;

// PTO-PROOF: {"id":"pto.alu.hl-ori","requirements":["PTO-HL-ORI-CONTRACT-001","PTO-HL-ORIW-CONTRACT-001"],"summary":"HL.ORI and HL.ORIW OR with a signed 24-bit immediate, and do nothing else"}
func HlOriIsExact(narrow: boolean, destination: bits(5), source: bits(5), immediate: bits(24))
begin
    AssertLongImmediate('011', narrow, destination, source, immediate,
                        SourceValue(source) OR SignExtend{64}(immediate));
end;

// PTO-PROOF: {"id":"pto.alu.hl-xori","requirements":["PTO-HL-XORI-CONTRACT-001","PTO-HL-XORIW-CONTRACT-001"],"summary":"HL.XORI and HL.XORIW XOR with a signed 24-bit immediate, and do nothing else"}
func HlXoriIsExact(narrow: boolean, destination: bits(5), source: bits(5), immediate: bits(24))
begin
    AssertLongImmediate('100', narrow, destination, source, immediate,
                        SourceValue(source) XOR SignExtend{64}(immediate));
end;

type ShiftKind of enumeration {ShiftKind_Left, ShiftKind_Right, ShiftKind_Arithmetic};

pure func ShiftCode(kind: ShiftKind) => bits(3)
begin
    return if kind == ShiftKind_Left then '111' else if kind == ShiftKind_Right then '101' else '110';
end;

pure func ShiftedBy{N}(kind: ShiftKind, value: bits(N), amount: integer {0..63}) => bits(N)
begin
    case kind of
        when ShiftKind_Left => return LSL(value, amount);
        when ShiftKind_Right => return LSR(value, amount);
        when ShiftKind_Arithmetic => return ASR(value, amount);
    end;
end;

// The W forms shift the low half by five bits of the amount; the others use six.
pure func ShiftResult(kind: ShiftKind, narrow: boolean, value: Word, amount: bits(6)) => Word
begin
    if narrow then return SignExtend{64}(ShiftedBy{32}(kind, value[31:0], UInt(amount[4:0]))); end;
    return ShiftedBy{64}(kind, value, UInt(amount));
end;

// PTO-PROOF: {"id":"pto.alu.shift-by-register","requirements":["PTO-SLL-ADR-CONTRACT-001","PTO-SLLW-ADR-CONTRACT-001","PTO-SRL-ADR-CONTRACT-001","PTO-SRLW-ADR-CONTRACT-001","PTO-SRA-ADR-CONTRACT-001","PTO-SRAW-ADR-CONTRACT-001"],"summary":"SLL, SRL, SRA and their W forms shift by the low bits of a register, and do nothing else"}
func ShiftByRegisterIsExact(kind: ShiftKind, narrow: boolean, destination: bits(5), left: bits(5), right: bits(5))
begin
    Split(kind);
    Split(narrow);
    let word = AluWord(Zeros{7} :: right, left, ShiftCode(kind), destination, narrow, FALSE);
    AssertDelivers{32}(word, SourceFault(left, right), destination,
                       ShiftResult(kind, narrow, SourceValue(left), SourceValue(right)[5:0]));
end;

// PTO-PROOF: {"id":"pto.alu.shift-by-immediate","requirements":["PTO-SLLI-ADR-CONTRACT-001","PTO-SLLIW-ADR-CONTRACT-001","PTO-SRLI-ADR-CONTRACT-001","PTO-SRLIW-ADR-CONTRACT-001","PTO-SRAI-ADR-CONTRACT-001","PTO-SRAIW-ADR-CONTRACT-001"],"summary":"SLLI, SRLI, SRAI and their W forms shift by the encoded amount, and do nothing else"}
func ShiftByImmediateIsExact(kind: ShiftKind, narrow: boolean, destination: bits(5), left: bits(5), amount: bits(6))
begin
    Split(kind);
    Split(narrow);
    let field = if narrow then '0' :: amount[4:0] else amount;
    let word = AluWord(Zeros{6} :: field, left, ShiftCode(kind), destination, narrow, TRUE);
    AssertDelivers{32}(word, SourceFault(left), destination, ShiftResult(kind, narrow, SourceValue(left), field));
end;

// The right operand is first modified, and then shifted. Modifier 2 inverts it for a logical
// operation, and else negates it. As with a source, the specification's value is checked and passed on.
pure func ModifiedOperand(value: Word, logical: boolean, modifier: bits(2), shift: bits(5)) => Word
begin
    let modified = ApplyScalarRightModifier(value, DecodeScalarBinaryRightModifier(modifier), logical);
    case modifier of
        when '00' => assert modified == AsWordResult(value);
        when '01' => assert modified == ZeroExtend{64}(value[31:0]);
        when '10' => assert modified == (if logical then NOT value else Zeros{64} - value);
        when '11' => assert modified == value;
    end;
    return LSL(modified, UInt(shift));
end;

// PTO-PROOF: {"id":"pto.alu.sub","requirements":["PTO-SUB-ADR-CONTRACT-001","PTO-SUBW-ADR-CONTRACT-001"],"summary":"SUB and SUBW subtract the modified and shifted right operand, and do nothing else"}
func SubIsExact(narrow: boolean, destination: bits(5), left: bits(5), right: bits(5), modifier: bits(2), shift: bits(5))
begin
    Split(narrow);
    let word = AluWord(shift :: modifier :: right, left, '001', destination, narrow, FALSE);
    let result = SourceValue(left) - ModifiedOperand(SourceValue(right), FALSE, modifier, shift);
    AssertDelivers{32}(word, SourceFault(left, right), destination, AtWidth(narrow, result));
end;

// PTO-PROOF: {"id":"pto.alu.xor","requirements":["PTO-XOR-ADR-CONTRACT-001","PTO-XORW-ADR-CONTRACT-001"],"summary":"XOR and XORW combine with the modified and shifted right operand, and do nothing else"}
func XorIsExact(narrow: boolean, destination: bits(5), left: bits(5), right: bits(5), modifier: bits(2), shift: bits(5))
begin
    Split(narrow);
    let word = AluWord(shift :: modifier :: right, left, '100', destination, narrow, FALSE);
    let result = SourceValue(left) XOR ModifiedOperand(SourceValue(right), TRUE, modifier, shift);
    AssertDelivers{32}(word, SourceFault(left, right), destination, AtWidth(narrow, result));
end;

// PTO-PROOF: {"id":"pto.alu.subi","requirements":["PTO-SUBI-ADR-CONTRACT-001","PTO-SUBIW-ADR-CONTRACT-001"],"summary":"SUBI and SUBIW subtract an unsigned 12-bit immediate, and do nothing else"}
func SubiIsExact(narrow: boolean, destination: bits(5), left: bits(5), immediate: bits(12))
begin
    Split(narrow);
    AssertDelivers{32}(AluWord(immediate, left, '001', destination, narrow, TRUE), SourceFault(left), destination,
                       AtWidth(narrow, SourceValue(left) - ZeroExtend{64}(immediate)));
end;

// PTO-PROOF: {"id":"pto.alu.xori","requirements":["PTO-XORI-ADR-CONTRACT-001","PTO-XORIW-ADR-CONTRACT-001"],"summary":"XORI and XORIW combine with a signed 12-bit immediate, and do nothing else"}
func XoriIsExact(narrow: boolean, destination: bits(5), left: bits(5), immediate: bits(12))
begin
    Split(narrow);
    AssertDelivers{32}(AluWord(immediate, left, '100', destination, narrow, TRUE), SourceFault(left), destination,
                       AtWidth(narrow, SourceValue(left) XOR SignExtend{64}(immediate)));
end;

pure func ConcatenateWord(operation: bits(3), low: bits(5), high: bits(5), left: bits(5), right: bits(5),
                          shift: bits(7)) => bits(48)
begin
    return LongWord(shift :: right :: left :: operation :: low :: '1011101', high :: Zeros{7});
end;

// PTO-PROOF: {"id":"pto.alu.hl-ccat-halves","requirements":["PTO-HL-CCAT-CONTRACT-001"],"summary":"HL.CCAT's results are the halves of its two joined sources, shifted right with zeros"}
func HlCcatHalvesAreExact(left: Word, right: Word, shift: integer {0..127})
begin
    Split(shift);
    assert InstructionContractHighResult_HL_CCAT(left, right, shift) :: InstructionContractLowResult_HL_CCAT(left, right, shift)
        == LSR(left :: right, shift);
end;

// PTO-PROOF: {"id":"pto.alu.hl-ccat","requirements":["PTO-HL-CCAT-CONTRACT-001"],"summary":"HL.CCAT delivers the low half before the high half, and does nothing else"}
func HlCcatDeliversHalves(low: bits(5), high: bits(5), left: bits(5), right: bits(5), shift: bits(7))
begin
    let (a, b) = (SourceValue(left), SourceValue(right));
    AssertDeliversBoth{48}(ConcatenateWord('001', low, high, left, right, shift), SourceFault(left, right),
                           low, InstructionContractLowResult_HL_CCAT(a, b, UInt(shift)),
                           high, InstructionContractHighResult_HL_CCAT(a, b, UInt(shift)));
end;

// PTO-PROOF: {"id":"pto.alu.hl-ccatw-halves","requirements":["PTO-HL-CCATW-CONTRACT-001"],"summary":"HL.CCATW's results are the sign-extended halves of two joined words, shifted right with zeros"}
func HlCcatwHalvesAreExact(left: Word, right: Word, shift: integer {0..127})
begin
    Split(shift);
    let result = LSR(left[31:0] :: right[31:0], shift);
    assert InstructionContractLowResult_HL_CCATW(left, right, shift) == SignExtend{64}(result[31:0]);
    assert InstructionContractHighResult_HL_CCATW(left, right, shift) == SignExtend{64}(result[63:32]);
end;

// PTO-PROOF: {"id":"pto.alu.hl-ccatw","requirements":["PTO-HL-CCATW-CONTRACT-001"],"summary":"HL.CCATW delivers the low half before the high half, and does nothing else"}
func HlCcatwDeliversHalves(low: bits(5), high: bits(5), left: bits(5), right: bits(5), shift: bits(7))
begin
    let (a, b) = (SourceValue(left), SourceValue(right));
    AssertDeliversBoth{48}(ConcatenateWord('010', low, high, left, right, shift), SourceFault(left, right),
                           low, InstructionContractLowResult_HL_CCATW(a, b, UInt(shift)),
                           high, InstructionContractHighResult_HL_CCATW(a, b, UInt(shift)));
end;

// PTO-PROOF: {"id":"pto.alu.hl-lui","requirements":["PTO-HL-LUI-UPPER-HALF-001"],"summary":"HL.LUI delivers its immediate as the upper half, over a lower half of zero"}
func HlLuiIsExact(destination: bits(5), immediate: bits(32))
begin
    let word = LongWord(immediate[19:0] :: destination :: '0010111', immediate[31:20]);
    AssertDelivers{48}(word, FaultDue(TRUE, TRUE), destination, immediate :: Zeros{32});
end;

// Addition, logic, shifts, selection and constants.

// The third suffix is `.not` for logic, and `.neg` for the rest.
readonly func ShiftedOperand(form: InstructionForm, operation: string) => Word
begin
    if !HasField(form, "SrcRType") then return Operand(form, "SrcR"); end;
    let suffix = FieldBits(form, "SrcRType")[1:0];
    let value = Modified(Operand(form, "SrcR"), suffix, DecodeScalarBinaryRightModifier(suffix),
                         operation IN {"AND", "OR", "XOR"});
    return LSL(value, UInt(FieldBits(form, "shamt")[5:0]));
end;

// PTO-PROOF: {"id":"pto.scalar.binary","forms":"(HL\\.|C\\.)?(?P<operation>ADD|SUB|AND|X?OR|SLL|SR[LA]|MINU?|MAXU?)(?P<immediate>I)?(?P<narrow>W)?","covers":true,"contracts":[],"summary":"publishes the operation's result on its two operands; a W form extends the result's low word"}
func BinaryFormIsExact(form: InstructionForm, operation: string, immediate: boolean, narrow: boolean)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form, TRUE, HasField(form, "SrcL") || SourceIsReady(NEWEST_T)) then
        let left = Operand(form, "SrcL");
        let right = if immediate then ImmediateOf(form) else ShiftedOperand(form, operation);
        Publish(form, "RegDst", if narrow then SignExtend{64}(Operated{32}(operation, left[31:0], right[31:0]))
                                else Operated{64}(operation, left, right));
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

readonly func MovedValue(form: InstructionForm) => Word
begin
    case form.mnemonic of
        when "C.MOVI", "HL.LIS", "HL.LIU" => return ImmediateOf(form);
        when "LUI" => return LSL(SignedField(form, "imm20"), 12);
        when "HL.LUI" => return LSL(FieldBits(form, "imm"), 32);
        when "ADDTPC" => return _PC + LSL(SignedField(form, "imm20"), 12);
        when "HL.ADDTPC" => return _PC + LSL(SignedField(form, "imm32"), 12);
        when "C.MOVR" => return Operand(form, "SrcL");
        when "C.SEXT.B" => return SignExtend{64}(Operand(form, "SrcL")[7:0]);
        when "C.SEXT.H" => return SignExtend{64}(Operand(form, "SrcL")[15:0]);
        when "C.SEXT.W" => return SignExtend{64}(Operand(form, "SrcL")[31:0]);
        when "C.ZEXT.B" => return ZeroExtend{64}(Operand(form, "SrcL")[7:0]);
        when "C.ZEXT.H" => return ZeroExtend{64}(Operand(form, "SrcL")[15:0]);
        when "C.ZEXT.W" => return ZeroExtend{64}(Operand(form, "SrcL")[31:0]);
        when "CSEL" =>
            if !IsZero(Operand(form, "SrcP")) then return Operand(form, "SrcL"); end;
            let alternative = Operand(form, "SrcR");
            return if FieldBits(form, "SrcRType")[1:0] == '11' then Zeros{64} - alternative else alternative;
    end;
end;

// PTO-PROOF: {"id":"pto.scalar.move","forms":"C\\.MOV[IR]|C\\.[SZ]EXT\\.[BHW]|HL\\.LI[SU]|(HL\\.)?(LUI|ADDTPC)|CSEL","covers":true,"contracts":[],"summary":"publishes the constant, address or operand that its page gives"}
func MoveFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form) then
        Publish(form, "RegDst", MovedValue(form));
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

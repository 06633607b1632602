// How a proof of a form runs its word, and the steps from which it builds what the words promise.
//
// Such a proof runs the word, goes back to the start, does what the instruction's page says, and asserts
// that the whole state is the same either way.

// A word that another form assigns is that form's to answer for.
func RunForm(form: InstructionForm)
begin
    Assume(!form.is_rivalled);
    let length = form.length as integer {16, 32, 48, 64};
    var carrier = ARBITRARY: bits(64);
    carrier[0 +: length] = form.word[0 +: length];
    let decoded = DecodedIndex(form.surface, carrier, length);
    Split(decoded);
    assert decoded == form.index;
    let status = ExecutePTOInstruction(carrier, length);
    assert (status == PTOInstruction_Executed) == (_LastFault == Fault_None);
end;

pure func DecodedIndex(surface: string, word: bits(64), length: integer {16, 32, 48, 64}) => integer
begin
    if surface == "scalar" then return DecodeScalarForm(word[47:0], length as integer {16, 32, 48}); end;
    return DecodeCommandForm(word, length);
end;

// Every word takes a cycle, and forgets the last fault.
func BeginAttempt()
begin
    (_LastFault, _FaultAddress) = (Fault_None, Zeros{64});
    _SystemRegisters.cycle = _SystemRegisters.cycle + 1;
end;

// Traps, unless there is no fault.
func Survives(fault: FaultCode, address: Word) => boolean
begin
    if fault != Fault_None then TakeTrap(fault, address); end;
    return fault == Fault_None;
end;

// Whether a scalar word gets as far as its own work: it is in its place, no field is reserved, and each
// source is ready.
func Issues(form: InstructionForm, placed: boolean, legal: boolean) => boolean
begin
    BeginAttempt();
    return Survives(FaultDue(placed, legal && form.is_assigned && SourcesAreReady(form)), _PC);
end;

func Issues(form: InstructionForm) => boolean
begin
    return Issues(form, TRUE, TRUE);
end;

readonly func NextAddress(form: InstructionForm) => Word
begin
    return _PC + form.length DIV 8;
end;

func Retire(form: InstructionForm)
begin
    _PC = NextAddress(form);
end;

readonly func SourcesAreReady(form: InstructionForm) => boolean
begin
    var ready = TRUE;
    for n = 0 to form.field_count - 1 do
        let field = form.fields[[n]];
        if field.name IN {"SrcL", "SrcR", "SrcD", "SrcD1", "SrcP", "SrcA"} then
            ready = ready && SourceIsReady(field.value[4:0]);
        end;
    end;
    return ready;
end;

// T#1 as a source, and a push on T as a destination. A compressed form may have them without a field.
constant NEWEST_T = '11000';
constant PUSH_T = '11111';

readonly func Operand(form: InstructionForm, name: string) => Word
begin
    return SourceValue(if HasField(form, name) then FieldBits(form, name)[4:0] else NEWEST_T);
end;

func Publish(form: InstructionForm, name: string, value: Word)
begin
    DeliverResult(if HasField(form, name) then FieldBits(form, name)[4:0] else PUSH_T, value);
end;

// The field's name says whether it is signed, as the pages do.
pure func ImmediateOf(form: InstructionForm) => Word
begin
    for n = 0 to form.field_count - 1 do
        let name = form.fields[[n]].name;
        if name IN {"simm", "simm5", "simm12", "simm17", "simm22", "simm24", "simm25", "simm32"} then
            return SignedField(form, name);
        elsif name IN {"uimm", "uimm5", "uimm12", "uimm17", "uimm19", "uimm24", "uimm32"} then
            return FieldBits(form, name);
        end;
    end;
    return FieldBits(form, "shamt");
end;

// The suffixes of a right operand. Arithmetic numbers them in this order, and the others from the last.
constant SIGNED_WORD = '00';
constant UNSIGNED_WORD = '01';
constant NEGATED = '10';
constant UNMODIFIED = '11';

pure func AsBit(condition: boolean) => Word
begin
    return if condition then Zeros{64} + 1 else Zeros{64};
end;

// The specification's own value is checked and then passed on, as with a source.
pure func Modified(value: Word, suffix: bits(2), modifier: ScalarRightModifier, inverts: boolean) => Word
begin
    let modified = ApplyScalarRightModifier(value, modifier, inverts);
    case suffix of
        when SIGNED_WORD => assert modified == AsWordResult(value);
        when UNSIGNED_WORD => assert modified == ZeroExtend{64}(value[31:0]);
        when NEGATED => assert modified == (if inverts then NOT value else Zeros{64} - value);
        when UNMODIFIED => assert modified == value;
    end;
    return modified;
end;

// The operation that a mnemonic names.
pure func Operated{N}(operation: string, left: bits(N), right: bits(N)) => bits(N)
begin
    let amount = UInt(right[0 +: if N == 32 then 5 else 6]);
    case operation of
        when "SWAP" => return right;
        when "ADD" => return left + right;
        when "SUB" => return left - right;
        when "AND" => return left AND right;
        when "OR" => return left OR right;
        when "XOR" => return left XOR right;
        when "SLL" => return LSL(left, amount);
        when "SRL" => return LSR(left, amount);
        when "SRA" => return ASR(left, amount);
        when "MIN", "SMIN" => return if SInt(left) < SInt(right) then left else right;
        when "MAX", "SMAX" => return if SInt(left) > SInt(right) then left else right;
        when "MINU", "UMIN" => return if UInt(left) < UInt(right) then left else right;
        when "MAXU", "UMAX" => return if UInt(left) > UInt(right) then left else right;
    end;
end;

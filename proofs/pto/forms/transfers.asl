// Loads, stores and prefetches. All that a form does is read from its mnemonic, and not from its record.

// An address numbers the suffixes of its index from "none", one ahead of arithmetic.
readonly func IndexOf(form: InstructionForm) => Word
begin
    let code = FieldBits(form, "SrcRType")[1:0];
    return Modified(Operand(form, "SrcR"), code - 1, DecodeScalarAddressRightModifier(code), FALSE);
end;

// An offset counts accesses, unless the suffix has a U or the form has a shift of its own. PCR counts words.
readonly func AddressOffset(form: InstructionForm, size: integer {1, 2, 4, 8}, unscaled: boolean, mode: string) => Word
begin
    if mode == "PCR" then return LSL(ImmediateOf(form), 2); end;
    if HasField(form, "shamt") then return LSL(IndexOf(form), UInt(FieldBits(form, "shamt")[5:0])); end;
    return LSL(if HasField(form, "SrcRType") then IndexOf(form) else ImmediateOf(form), if unscaled then 0 else FloorLog2(size));
end;

readonly func BaseOf(form: InstructionForm, name: string, mode: string) => Word
begin
    return if mode == "PCR" then _PC[63:2] :: '00' else Operand(form, name);
end;

func LoadedWord(address: Word, size: integer {1, 2, 4, 8}, unsigned: boolean) => Word
begin
    let value = Loaded{8 * size}(address, MemoryOrder_Relaxed);
    return if unsigned then ZeroExtend{64}(value) else SignExtend{64}(value);
end;

// PTO-PROOF: {"id":"pto.scalar.load","forms":"(HL\\.|C\\.)?L(?P<letter>[BHWD])(?P<unsigned>U)?I?(?P<pair>P)?(\\.(?P<unscaled>U)?(?P<mode>PCR|PR|PO)?)?","covers":true,"contracts":[],"bounds":["the model's log of memory events has room"],"summary":"loads from its address and publishes the value, or only traps"}
func LoadFormIsExact(form: InstructionForm, letter: string, unsigned: boolean, pair: boolean, unscaled: boolean, mode: string)
begin
    let (size, events) = (BytesOfLetter(letter), if pair then 2 else 1);
    let start = Snapshot();
    RunMemoryForm(form, events);
    let actual = Snapshot();
    Restore(start);
    ForgetNextLinks(events);
    if Issues(form) then
        let base = BaseOf(form, "SrcL", mode);
        let updated = base + AddressOffset(form, size, unscaled, mode);
        let address = if mode == "PO" then base else updated;
        if MayAccess(address, size) && (!pair || MayAccess(address + size, size)) then
            Publish(form, if HasField(form, "RegDst0") then "RegDst0" else "RegDst", LoadedWord(address, size, unsigned));
            if pair then Publish(form, "RegDst1", LoadedWord(address + size, size, unsigned)); end;
            if mode IN {"PR", "PO"} then Publish(form, "RegDst1", updated); end;
            Retire(form);
        end;
    end;
    AssertUnchanged(actual);
end;

// A form with an immediate has its base in SrcR, but a compressed one in SrcL, and stores T#1.
// PTO-PROOF: {"id":"pto.scalar.store","forms":"(HL\\.|(?P<short>C\\.))?S(?P<letter>[BHWD])(?P<immediate>I)?(?P<pair>P)?(\\.(?P<unscaled>U)?(?P<mode>PCR|PR|PO)?)?","covers":true,"contracts":[],"bounds":["the model's log of memory events has room"],"summary":"stores its value at its address, or only traps"}
func StoreFormIsExact(form: InstructionForm, short: boolean, letter: string, immediate: boolean, pair: boolean,
                      unscaled: boolean, mode: string)
begin
    let (size, events) = (BytesOfLetter(letter), if pair then 2 else 1);
    let start = Snapshot();
    RunMemoryForm(form, events);
    let actual = Snapshot();
    Restore(start);
    ForgetNextLinks(events);
    if Issues(form, TRUE, !short || SourceIsReady(NEWEST_T)) then
        let value = if short then SourceValue(NEWEST_T) else Operand(form, if HasField(form, "SrcD") then "SrcD" else "SrcL");
        let base = BaseOf(form, if immediate && !short then "SrcR" else "SrcL", mode);
        let updated = base + AddressOffset(form, size, unscaled, mode);
        let address = if mode == "PO" then base else updated;
        if MayAccess(address, size) && (!pair || MayAccess(address + size, size)) then
            StoreBytes{8 * size}(address, value[0 +: 8 * size], MemoryOrder_Relaxed);
            if pair then StoreBytes{8 * size}(address + size, Operand(form, "SrcD1")[0 +: 8 * size], MemoryOrder_Relaxed); end;
            if mode IN {"PR", "PO"} then Publish(form, "RegDst", updated); end;
            Retire(form);
        end;
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.prefetch","forms":"(HL\\.)?PRF(I\\.U|\\.(?=A))?(?P<publishes>A)?","covers":true,"contracts":[],"summary":"has no effect, but that an A form publishes its address"}
func PrefetchFormIsExact(form: InstructionForm, publishes: boolean)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form, TRUE, !HasField(form, "model") || UInt(FieldBits(form, "model")) <= 2) then
        if publishes then Publish(form, "RegDst", Operand(form, "SrcL") + AddressOffset(form, 1, TRUE, "")); end;
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

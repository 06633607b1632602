// The decoder against the catalogue's records.

// PTO-PROOF: {"id":"pto.decode.unique","contracts":[],"summary":"No word is assigned by two forms"}
func NoWordHasTwoForms(word: bits(64), length: integer {16, 32, 48, 64})
begin
    Split(length);
    assert FormsAssigning(word, length) <= 1;
    Cover(FormsAssigning(word, length) == 1);
end;

// PTO-PROOF: {"id":"pto.decode.outside","requirements":["PTO-ARCH-CONDITIONAL-BRANCH-RESERVATION-001","PTO-BSTART-STD-CONTROL-001","PTO-BSTART-FP-CONTROL-001"],"contracts":["pto.decoder.*"],"summary":"A word that matches no form, as a reserved one does not, only traps as illegal"}
func UnlistedWordIsIllegal(word: bits(64), length: integer {16, 32, 48, 64})
begin
    Split(length);
    Assume(FormsMatching(word, length) == 0);
    let start = Snapshot();
    assert ExecutePTOInstruction(word, length) == PTOInstruction_Rejected;
    let actual = Snapshot();
    Restore(start);
    BeginAttempt();
    TakeTrap(Fault_IllegalInstruction, _PC);
    AssertUnchanged(actual);
end;

pure func HasRecordedField(form: InstructionForm, prefix: string, label: string, present: boolean, width: integer,
                           signedness: ScalarFieldSignedness, value: bits(64)) => boolean
begin
    for n = 0 to form.field_count - 1 do
        let field = form.fields[[n]];
        if label == prefix ++ field.name then
            return present && width == field.width && value == field.value
                && (signedness == ScalarField_Signed) == field.is_signed;
        end;
    end;
    return !present;
end;

// PTO-PROOF: {"id":"pto.decode.form","forms":".*","contracts":[],"summary":"decodes as this form, with the fields and the reserved values that its record gives"}
func FormDecodesAsRecorded(form: InstructionForm, scalar: ScalarOperandField, command: CommandOperandField)
begin
    Assume(!form.is_rivalled);
    let (word, length) = (form.word, form.length as integer {16, 32, 48, 64});
    assert DecodedIndex(form.surface, word, length) == form.index;
    if form.surface == "scalar" then
        let index = form.index as integer {0..PTO_SCALAR_FORM_COUNT - 1};
        assert DecodeCommandForm(word, length) == PTO_COMMAND_FORM_COUNT;
        assert ScalarFormOperandsLegal(word[47:0], index) == form.is_assigned;
        assert HasRecordedField(form, "ScalarField_", "" ++ scalar, ScalarOperandPresent(index, scalar),
                                ScalarOperandWidth(index, scalar), ScalarOperandSignedness(index, scalar),
                                ZeroExtend{64}(DecodeScalarOperandRaw(word[47:0], index, scalar)));
    else
        let index = form.index as integer {0..PTO_COMMAND_FORM_COUNT - 1};
        assert CommandFormOperandsLegal(word, index) == form.is_assigned;
        assert HasRecordedField(form, "CommandField_", "" ++ command, CommandOperandPresent(index, command),
                                CommandOperandWidth(index, command), CommandOperandSignedness(index, command),
                                DecodeCommandOperandRaw(word, index, command));
    end;
end;

// Each family proves its own forms' rejections. This is for a mnemonic that none of them has, as a new one.
// PTO-PROOF: {"id":"pto.form.rejection","forms":".*","fallback":true,"contracts":[],"bounds":["no tile operation is pending","the model does not log memory events"],"summary":"only traps if it is rejected"}
func RejectedFormOnlyTraps(form: InstructionForm)
begin
    AssumeNoTileOperation();
    Assume(!_MemoryEventCaptureEnabled);
    let start = Snapshot();
    RunForm(form);
    let (actual, fault, address) = (Snapshot(), _LastFault, _FaultAddress);
    Restore(start);
    BeginAttempt();
    if !Survives(fault, address) then AssertUnchanged(actual); end;
end;

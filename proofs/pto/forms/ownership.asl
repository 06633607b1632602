// What the architecture keeps back for later: some encodings, and a trap that a profile may add.

// PTO-PROOF: {"id":"pto.ownership.fixup","requirements":["PTO-ARCH-ENCODING-OWNERSHIP-001"],"contracts":[],"summary":"BSTART.STD, BSTART.SYS and BSTART.FP with FALL and a payload that is not zero are illegal"}
func FixupPayloadIsReserved(family: integer {0..2}, payload: bits(17))
begin
    // A word that is wrongly accepted shows soonest where it has no tile operation to commit.
    Split(_BundleOperation.operation_class);
    Split(family);
    Assume(!IsZero(payload));
    AssertRaises{32}(payload :: '001000' :: family[1:0] :: '0000001', Fault_IllegalInstruction);
end;

// PTO-PROOF: {"id":"pto.ownership.first-use","requirements":["PTO-ARCH-EXTENSION-FIRST-USE-PROFILE-001"],"when":"PTO-ARCH-EXTENSION-FIRST-USE-PROFILE-001","contracts":[],"summary":"The trap on an extension's first use is disabled, and has no effect"}
func FirstUseTrapIsDisabled(kind: ExtensionFirstUseKind, source: AccessControlRing, manager: AccessControlRing)
begin
    let before = Snapshot();
    assert !ExtensionFirstUseEnabled(kind);
    assert !RaiseExtensionFirstUse(kind, source, manager);
    AssertUnchanged(before);
end;

// The system registers, as the catalogue of them lists their addresses, access and side effects.

constant TRAP_STATUS = 0xf02;
constant TRAP_ARGUMENT = 0xf03;
constant PENDING = 0xf08;
constant TOP_PENDING = 0xf09;
constant END_OF_INTERRUPT = 0xf0a;
constant TIMER_TIME = 0xf20;
constant TIMER_COMPARE = 0xf21;

// Each ring has a bank of registers, which only ring 0 may reach. Those for translation are in bank 1 alone.
readonly func IsBankedRegister(address: bits(24)) => boolean
begin
    let number = UInt(address[11:0]);
    return _CurrentACR == 0 && IsZero(address[23:16]) && (
        number IN {0xf00..0xf03, 0xf05..0xf0a, 0xf20, 0xf21, 0xf30, 0xf31, 0xf40..0xf51, 0xf80, 0xf90..0xf97, 0xfa0, 0xfa1, 0xfb0..0xfb7}
        || (number IN {0xf10..0xf16} && UInt(address[15:12]) == 1));
end;

readonly func IsReadable(address: bits(24)) => boolean
begin
    return UInt(address) IN {0x00, 0x01, 0x10, 0x20..0x27, 0x50, 0x51, 0xc00}
        || (IsBankedRegister(address) && UInt(address[11:0]) != END_OF_INTERRUPT);
end;

readonly func IsWritable(address: bits(24)) => boolean
begin
    return UInt(address) IN {0x00, 0x01, 0x20, 0x25}
        || (IsBankedRegister(address) && !(UInt(address[11:0]) IN {PENDING, TOP_PENDING, TIMER_TIME, 0xf80}));
end;

// The top interrupt is the pending one with the lowest number, or else 0.
func MarkInterrupt(ring: AccessControlRing, interrupt: integer {0..63}, is_pending: boolean)
begin
    var pending = RingRegister(ring, PENDING);
    pending[interrupt] = FlagBit(is_pending);
    SetRingRegister(ring, PENDING, pending);
    var top = Zeros{64};
    for n = 63 downto 0 do
        if pending[n] == '1' then top = n[63:0]; end;
    end;
    SetRingRegister(ring, TOP_PENDING, top);
end;

func RefreshTimer(ring: AccessControlRing)
begin
    let due = RingRegister(ring, TIMER_COMPARE);
    MarkInterrupt(ring, if ring == 0 then 1 else 3, !IsZero(due) && UInt(_SystemRegisters.cycle) >= UInt(due));
end;

func RegisterValue(address: bits(24)) => Word
begin
    let (base, ring, number) = (_SystemRegisters, UInt(address[15:12]), UInt(address[11:0]));
    case number of
        when 0x00 => return base.thread_ptr;
        when 0x01 => return base.global_ptr;
        when 0x10, 0xc00, TIMER_TIME => return base.cycle;
        when 0x20 => return base.core_state;
        when 0x21 => return base.core_id;
        when 0x22 => return base.vendor;
        when 0x23 => return base.version;
        when 0x24 => return base.core_feature;
        when 0x25 => return base.core_feature_enable;
        when 0x26 => return base.thread_id;
        when 0x27 => return base.tile_capacity;
        when 0x50 => return base.blocknum;
        when 0x51 => return base.blockid;
        when TRAP_STATUS =>
            return FlagBit(_ACRTrapAsynchronous[[ring]]) :: FlagBit(_ACRTrapArgumentValid[[ring]]) :: Zeros{14}
                :: _ACRTrapCause[[ring]] :: Zeros{18} :: _ACRTrapNumber[[ring]];
        when TRAP_ARGUMENT => return _ACRTrapArgument0[[ring]];
        otherwise =>
            if number IN {PENDING, TOP_PENDING} then RefreshTimer(ring); end;
            return RingRegister(ring, number);
    end;
end;

func SetRegister(address: bits(24), value: Word)
begin
    let (ring, number) = (UInt(address[15:12]), UInt(address[11:0]));
    case number of
        when 0x00 => _SystemRegisters.thread_ptr = value;
        when 0x01 => _SystemRegisters.global_ptr = value;
        when 0x20 => (_SystemRegisters.core_state, _CurrentACR) = (value, UInt(value[3:0]));
        when 0x25 => _SystemRegisters.core_feature_enable = value;
        when TRAP_STATUS =>
            (_ACRTrapAsynchronous[[ring]], _ACRTrapArgumentValid[[ring]]) = (value[63] == '1', value[62] == '1');
            (_ACRTrapCause[[ring]], _ACRTrapNumber[[ring]]) = (value[47:24], value[5:0]);
        when TRAP_ARGUMENT => _ACRTrapArgument0[[ring]] = value;
        when END_OF_INTERRUPT =>
            if UInt(value) < 64 then MarkInterrupt(ring, UInt(value[5:0]), FALSE); end;
            (_ACRTrapAsynchronous[[ring]], _ACRTrapArgumentValid[[ring]]) = (FALSE, FALSE);
        otherwise =>
            SetRingRegister(ring, number, value);
            if number == TIMER_COMPARE then RefreshTimer(ring); end;
    end;
end;

// PTO-PROOF: {"id":"pto.scalar.register","forms":"(HL\\.|(?P<short>C\\.))?SSR(?P<access>GET|SET|SWAP)","covers":true,"contracts":["pto.natural"],"summary":"reads or writes a system register that allows it, with that register's side effects; or only traps"}
func RegisterFormIsExact(form: InstructionForm, short: boolean, access: string)
begin
    let address = FieldBits(form, if short then "SSRID" else "SSR_ID")[23:0];
    let (reads, writes) = (access != "SET", access != "GET");
    // The two writes that search for the top interrupt are much quicker to prove alone.
    if writes then
        Split(UInt(address[11:0]) == END_OF_INTERRUPT);
        Split(UInt(address[11:0]) == TIMER_COMPARE);
    end;
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    let allowed = (reads ==> IsReadable(address)) && (writes ==> IsWritable(address)) && (short ==> UInt(address) IN {0, 1, 16});
    if Issues(form, InSystemBody(), allowed) then
        let old = if reads then RegisterValue(address) else Zeros{64};
        if writes then SetRegister(address, Operand(form, "SrcL")); end;
        if reads then Publish(form, "RegDst", old); end;
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

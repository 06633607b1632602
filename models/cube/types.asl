// The types, constants and state of the CUBE model, under the names that PTO gives them.

constant PTO_TILE_CELL_BYTES = 128;
constant PTO_TILE_MAX_ALLOCATION_BYTES = 65536;
constant PTO_MODEL_MAX_TILE_CAPACITY_BYTES = 262144;
constant PTO_TILE_REGISTER_COUNT = 64;
constant PTO_SHARED_TILE_COUNT = 256;
config PTO_MODEL_TILE_ELEMENTS: integer {1..32768} = 32768;

type TileIndex of integer {0..PTO_TILE_REGISTER_COUNT - 1};
type ModelTileElementIndex of integer {0..PTO_MODEL_TILE_ELEMENTS - 1};

type TileDataType of enumeration {
    TileDataType_E2M1X2, TileDataType_E1M2X2, TileDataType_HiF4X2, TileDataType_S4X2,
    TileDataType_U4X2,
    TileDataType_S8, TileDataType_U8, TileDataType_HiF8, TileDataType_E4M3, TileDataType_E5M2,
    TileDataType_E3M2, TileDataType_E2M3, TileDataType_E8M0,
    TileDataType_S16, TileDataType_U16, TileDataType_FP16, TileDataType_BF16,
    TileDataType_S32, TileDataType_U32, TileDataType_FP32, TileDataType_TF32, TileDataType_HF32,
    TileDataType_S64, TileDataType_U64, TileDataType_FP64
};

type TileLayout of enumeration {
    TileLayout_RowMajor, TileLayout_ColumnMajor, TileLayout_ZN, TileLayout_NZ,
    TileLayout_CUBE_M16, TileLayout_CUBE_M32, TileLayout_CUBE_N8, TileLayout_ImplementationDefined
};

type TileLocation of enumeration {
    TileLocation_Vector, TileLocation_Matrix, TileLocation_Memory, TileLocation_Any
};

type TileStorageKind of enumeration { TileStorage_Numeric, TileStorage_Predicate };

type TileInfo of record {
    // What was asked for.
    layout: TileLayout,
    data_type: TileDataType,
    valid_rows: integer {0..65535},
    valid_columns: integer {0..65535},
    capacity_bytes: integer {0..262144},
    location: TileLocation,
    // What follows from it.
    rows: integer {0..65535},
    columns: integer {0..65535},
    cube_k_repeat: integer {0..65535},
    cube_n_repeat: integer {0..8192},
    cube_cell_count: integer {0..16384},
    cube_storage_bytes: integer {0..262144},
    // What the tile holds.
    allocated: boolean,
    storage_kind: TileStorageKind,
    contents_defined: boolean,
    defined_valid_elements: integer {0..524288},
    defined_elements: bits(PTO_MODEL_TILE_ELEMENTS),
    payload: array [[PTO_MODEL_TILE_ELEMENTS]] of bits(64)
};

type SharedTileInfo of record { descriptor_valid: boolean, allocation_mask: bits(4), tile: TileInfo };
type TileFeatureMapDescriptor of record { valid: boolean };
type BaseSystemRegisterState of record { tile_capacity: bits(64) };

var _SystemRegisters: BaseSystemRegisterState;
var _Tiles: array [[PTO_TILE_REGISTER_COUNT]] of TileInfo;
var _TileAllocationMasks: array [[PTO_TILE_REGISTER_COUNT]] of bits(4);
var _TileFeatureMapDescriptors: array [[PTO_TILE_REGISTER_COUNT]] of TileFeatureMapDescriptor;
var _SharedTiles: array [[PTO_SHARED_TILE_COUNT]] of SharedTileInfo;

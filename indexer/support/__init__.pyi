from .array_files import (
    ArrayFile as ArrayFile,
    Arrays as Arrays,
    checksum as checksum,
    map_file as map_file,
    save_arrays as save_arrays,
)
from .cache import Cache as Cache, once_per_user as once_per_user
from .columns import Column as Column, Numbering as Numbering
from .errors import (
    DamagedError as DamagedError,
    InputError as InputError,
    SensedexError as SensedexError,
    check_type as check_type,
    in_terms_of as in_terms_of,
    require as require,
)
from .feedback import (
    log as log,
    meter as meter,
    progress as progress,
    recorded_warnings as recorded_warnings,
    watchers as watchers,
)
from .files import (
    MAX_LINE as MAX_LINE,
    PathName as PathName,
    check_packing as check_packing,
    checked_encoding as checked_encoding,
    decode_lines as decode_lines,
    file_hash as file_hash,
    marked_encoding as marked_encoding,
    open_bytes as open_bytes,
    read_lines as read_lines,
    refuse_inside_index as refuse_inside_index,
    refuse_overwrite as refuse_overwrite,
    replace_whole as replace_whole,
    sync as sync,
    user_cache as user_cache,
    write_whole as write_whole,
)
from .parallel import Workers as Workers, block_ctrl_c as block_ctrl_c
from .ragged import (
    Array as Array,
    Window as Window,
    among as among,
    batches as batches,
    distinct as distinct,
    offsets as offsets,
    owners as owners,
    pick as pick,
    renumber as renumber,
    sizes as sizes,
    spans as spans,
    strides as strides,
    window as window,
)
from .spreadsheet import (
    unescape_cell as unescape_cell,
    unescape_prose as unescape_prose,
    write_csv as write_csv,
)
from .suggestions import (
    counted as counted,
    did_you_mean as did_you_mean,
    listed as listed,
    near_spellings as near_spellings,
)
from .threads import (
    Memo as Memo,
    in_threads as in_threads,
    stoppable as stoppable,
)
from .version import VERSION as VERSION

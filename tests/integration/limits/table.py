"""The limits of docs/reference/limits.md that the program can be brought to, in that page's order."""

from collections.abc import Callable
from dataclasses import dataclass

from integration.limits import attempts as at
from integration.limits import daemon, scans
from integration.limits.sandbox import Sandbox

_KIB, _MIB, _GIB = 1 << 10, 1 << 20, 1 << 30
_INVALID, _PROTOCOL = "invalid_argument", "protocol_error"


@dataclass(frozen=True)
class Limit:
    """An attempt of `size + 1` is refused with `code` and `words`, in `cap` MiB of memory.

    If it `is_exact`, one of `size` is not refused. Other attempts only come near their size, or only announce it.
    """

    name: str
    attempt: Callable[[Sandbox, int], str]
    size: int
    words: str
    code: str = "limit_exceeded"
    cap: int = 256
    is_exact: bool = True
    is_slow: bool = False


# fmt: off
LIMITS = (
    Limit("A call's time", at.silence, 200, "timed out", "timeout", is_exact=False),
    Limit("A reply's bytes", at.reply_bytes, 256 * _MIB, "268435456 bytes; ask for less, or raise max_reply_bytes",
          cap=640, is_exact=False),
    Limit("A framed reply's bytes", at.framed_reply_bytes, 256 * _MIB, "268435456 bytes; ask for less", is_exact=False),
    Limit("An HTTP reply's bytes", at.http_reply_bytes, 256 * _MIB, "268435456 bytes; ask for less", is_exact=False),
    Limit("A reply's elements", at.reply_elements, 20_000_000, "the limit is 20000000", is_exact=False),
    Limit("A reply's objects", at.reply_objects, 250_000, "the limit is 250000"),
    Limit("A reply's empty elements", at.empty_elements, 4096, "nearly empty elements"),
    Limit("A reply's thin objects", at.thin_objects, 4096, "nearly empty elements"),
    Limit("A reply's nesting", at.reply_depth, 64, "more than 64 deep"),
    Limit("A JSON request's nesting", at.json_depth, 64, "more than 64 deep"),
    Limit("A request's file", at.request_file_bytes, 256 * _MIB, "256 MiB", cap=640, is_exact=False),
    Limit("A request's bytes", at.request_bytes, 100 * _MIB, "at most 104857600", cap=1536, is_exact=False,
          is_slow=True),
    Limit("A server's SASL message", at.sasl_answer_bytes, _MIB, "larger than 1 MiB", _PROTOCOL),
    Limit("An HTTP reply's headers", at.http_reply_head_bytes, 64 * _KIB, "larger than 65536 bytes", _PROTOCOL,
          is_exact=False),
    Limit("A lock's agent", at.lock_agent_bytes, 80, "at most 80 bytes", _INVALID),

    Limit("Replicas", at.replicas, 64, "at most 64 URIs"),
    Limit("Metastores", at.metastores, 1000, "more than 1000 metastores"),
    Limit("Routes", at.routes, 10_000, "10000 routes"),
    Limit("Batches fetched ahead", at.prefetch, 64, "prefetch is at most 64", _INVALID),

    Limit("A filter's bytes", at.filter_bytes, 4 * _MIB, "the limit is 4194304"),
    Limit("A filter's nesting", at.filter_depth, 100, "at most 100 deep"),
    Limit("A scan's filter's nesting", scans.filter_depth, 100, "at most 100 deep"),
    Limit("A scan's depth of folders", scans.folder_depth, 100, "more than 100 folders deep"),
    Limit("A glob's alternatives", scans.glob_alternatives, 10_000, "more than 10000 alternatives"),
    Limit("A stream's log", scans.log_bytes, _GIB, "more than 1073741824 bytes", is_exact=False),
    Limit("A type's nesting", at.type_depth, 100, "at most 100 deep"),
    Limit("Types of an Avro schema", at.avro_types, 200_000, "more than 200000 types", code="", is_exact=False),
    Limit("Names of an Avro schema", at.avro_name_bytes, 64 * _MIB, "64 MiB of names", code="", is_exact=False),

    Limit("A settings file's bytes", at.toml_bytes, 4 * _MIB, "larger than 4 MiB"),
    Limit("A site file's bytes with its includes", at.site_bytes, 16 * _MIB, "past 16 MiB"),
    Limit("A site file's includes", at.includes, 64, "more than 64 includes"),
    Limit("A site file's nested includes", at.include_depth, 16, "more than 16 deep"),
    Limit("A site value's bytes", at.site_value_bytes, 64 * _KIB, "longer than 64 KiB"),
    Limit("A site value's substitutions", at.substitutions, 1000, "more than 1000 substitutions"),
    Limit("A site value's nested variables", at.variable_depth, 20, "more than 20 deep"),
    Limit("A settings file's dots", at.toml_dots, 2000, "more than 2000 dots"),
    Limit("A setting's time", at.hours, 1000, "up to 1000h", _INVALID),
    Limit("A setting's size", at.size_setting, 1024 * _GIB, "to 1TiB", _INVALID),
    Limit("A setting's count", at.count_setting, 2**31 - 1, "to 2147483647", _INVALID),
    Limit("A secret's file", at.secret_bytes, 4 * _MIB, "larger than 4 MiB", _INVALID, is_exact=False),
    Limit("AWS's chained profiles", at.aws_chain, 16, "more than 16 of"),
    Limit("AWS's answer in bytes", at.aws_answer_bytes, _MIB, "more than 1 MiB"),
    Limit("AWS's answer in depth", at.aws_answer_depth, 64, "at most 64 deep", "unauthenticated"),

    Limit("A repository's index", at.index_bytes, _MIB, "larger than 1048576 bytes"),
    Limit("A repository's module", at.module_bytes, 256 * _MIB, "larger than 268435456 bytes", is_exact=False),
    Limit("A repository's redirects", at.redirects, 5, "more than 5 times"),

    Limit("A load's depth of folders", at.folder_depth, 100, "more than 100 folders deep"),
    Limit("A WebHDFS reply's bytes", at.webhdfs_reply_bytes, 256 * _MIB, "larger than 268435456 bytes", is_exact=False),
    Limit("An S3 reply's bytes", at.s3_reply_bytes, 256 * _MIB, "larger than 268435456 bytes", is_exact=False),

    Limit("A local store's path", at.store_path_bytes, 500, "at most 500 bytes"),
    Limit("A local store's names", at.store_name_bytes, 255, "1 to 255", _INVALID),

    Limit("An SQL statement's bytes", at.statement_bytes, 4 * _MIB, "the limit is 4194304"),
    Limit("An SQL script's bytes", at.script_bytes, 256 * _MIB, "256 MiB", cap=640, is_exact=False),
    Limit("An SQL statement's nesting", at.grammar_depth, 83, "256 levels"),
    Limit("An SQL list's parts", at.list_parts, 20_000, "20000 parts"),
    Limit("An SQL pattern's bytes", at.sql_pattern_bytes, 4 * _KIB, "4096 bytes"),
    Limit("An SQL variable's depth", at.sql_variable_depth, 40, "more than 40 deep"),
    Limit("An SQL statement with its variables", at.substituted_bytes, 4 * _MIB, "more than 4194304 bytes"),
    Limit("An SQL statement's grants", at.grants, 10_000, "at most 10000 things"),
    Limit("An SQL session's settings", at.session_settings_bytes, _MIB, "1048576 bytes", is_exact=False),

    # Each connection has a stack of 2 MiB.
    Limit("The daemon's connections", daemon.connections, 1000, "1000 connections already (server.max_connections)",
          cap=2560),
    Limit("The daemon's request", daemon.request_bytes, 100 * _MIB, "104857600 bytes; send less, or raise server."),
    Limit("The daemon's request that it keeps", daemon.kept_request_bytes, 100 * _MIB, "104857600 bytes; send less",
          cap=512, is_exact=False),
    Limit("The daemon's time for a request", daemon.unfinished_request, 200, "within 200ms (server.request_timeout)",
          "timeout", is_exact=False),
    Limit("The daemon's SASL message", daemon.log_in_bytes, _MIB, "larger than 1 MiB", _PROTOCOL),
    Limit("The daemon's name of a method", daemon.method_name_bytes, 255, "names a method in", _PROTOCOL),
    Limit("The daemon's nesting", daemon.request_depth, 64, "more than 64 deep"),
    Limit("The daemon's empty elements", daemon.empty_partitions, 4096, "nearly empty", is_exact=False),
    Limit("The daemon's memory for elements", daemon.small_partitions, 2_000_000, "over 1073741824 bytes", cap=4096,
          is_exact=False, is_slow=True),
    Limit("The daemon's memory for shared columns", daemon.shared_columns_bytes, _GIB, "more than 1073741824 bytes",
          is_exact=False),
    Limit("The daemon's pattern", daemon.pattern_bytes, _MIB, "at most 1048576 bytes"),
    Limit("The daemon's filter of tables", daemon.table_filter_bytes, 64 * _KIB, "the limit is 65536"),
    Limit("The daemon's setting of a connection", daemon.connection_setting_bytes, 4 * _KIB, "at most 4096 bytes each",
          is_exact=False),
    Limit("The daemon's listing", daemon.listing_bytes, _GIB, "more than 1073741824 bytes", cap=4096, is_exact=False,
          is_slow=True),
    Limit("The daemon's nesting of a filter", daemon.hive_filter_depth, 10_000, "at most 10000 deep"),
    Limit("The daemon's name of a user", daemon.user_name_bytes, 200, "longer than 200 bytes", _INVALID),
    Limit("A recording's bytes", at.recording_bytes, 64 * _MIB, "67108864 bytes", is_exact=False),
    Limit("The admin port's body", daemon.admin_body_bytes, 4 * _KIB, "larger than 4096 bytes", "413"),

    Limit("HiveServer2's sessions", daemon.sessions, 1000, "1000 sessions already (server.sql.max_sessions)"),
    Limit("HiveServer2's operations", daemon.operations, 100, "100 operations open (server.sql.max_operations)"),
    Limit("HiveServer2's queue", daemon.waiting_statements, 1000, "1000 are waiting (server.sql.queue_size)"),
    Limit("HiveServer2's results", daemon.result_bytes, 256 * _MIB, "268435456 bytes (server.sql.max_result_bytes)",
          cap=640, is_exact=False),
    Limit("HiveServer2's HTTP headers", daemon.http_head_bytes, 128 * _KIB, "larger than 131072 bytes", is_exact=False),
    Limit("HiveServer2's HTTP body", daemon.http_body_bytes, 8 * _MIB, "larger than 8388608 bytes"),
)
# fmt: on

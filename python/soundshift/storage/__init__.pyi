from .folder import RECORD as RECORD
from .folder import read_record as read_record
from .folder import refuse_replacing as refuse_replacing
from .folder import replacing as replacing
from .folder import reserve as reserve
from .folder import save_tables as save_tables
from .space import explaining_limits as explaining_limits
from .tables import Table as Table

from .table import ALIGNMENT_FILES as ALIGNMENT_FILES
from .table import align_pairs as align_pairs
from .table import pair_table as pair_table

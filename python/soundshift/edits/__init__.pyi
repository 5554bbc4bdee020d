from .choosing import rank_trees as rank_trees
from .reconstructing import reconstruct_words as reconstruct_words
from .saved import RANKING_FILES as RANKING_FILES
from .saved import RECONSTRUCTION_FILES as RECONSTRUCTION_FILES
from .saved import Reconstruction as Reconstruction
from .saved import TreeRanking as TreeRanking

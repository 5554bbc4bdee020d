from .etyma import Etyma as Etyma
from .etyma import find_etyma as find_etyma
from .reconstructing import reconstruct_words as reconstruct_words
from .saved import RANKING_FILES as RANKING_FILES
from .saved import RECONSTRUCTION_FILES as RECONSTRUCTION_FILES
from .saved import Reconstruction as Reconstruction
from .saved import TreeRanking as TreeRanking
from .trees.ranking import rank_trees as rank_trees

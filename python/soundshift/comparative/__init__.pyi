from .cognates import find_cognates as find_cognates
from .cognates import judge as judge
from .cognates.saved import COGNATE_FILES as COGNATE_FILES
from .cognates.saved import Cognates as Cognates
from .cognates.saved import load_cognates as load_cognates

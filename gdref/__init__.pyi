from .closed_form import best_intercept as best_intercept
from .closed_form import least_squares as least_squares
from .curvature import condition_number as condition_number
from .curvature import max_learning_rate as max_learning_rate
from .derivatives import gradient as gradient
from .descent import descend as descend
from .descent import minimize as minimize
from .errors import GdrefError as GdrefError
from .errors import InvalidInput as InvalidInput
from .errors import NotConverged as NotConverged
from .errors import PrecisionLost as PrecisionLost
from .fitting import fit as fit
from .hypothesis import predict as predict
from .moments import Moments as Moments
from .mse import cost as cost
from .scaling import mean_normalization as mean_normalization
from .scaling import min_max as min_max
from .scaling import z_score as z_score
from .update import sequential_step as sequential_step
from .update import simultaneous_step as simultaneous_step

__version__: str

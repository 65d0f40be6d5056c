"""Collaborative filtering: arrays in, arrays out. Importing an algorithm here registers it."""

from recommender.algorithm import Algorithm as Algorithm
from recommender.algorithm import algorithms as algorithms
from recommender.algorithm import create as create
from recommender.custom import CustomAlgorithm as CustomAlgorithm
from recommender.eigentaste.adaptive import AdaptiveEigentaste as AdaptiveEigentaste
from recommender.eigentaste.classic import Eigentaste as Eigentaste
from recommender.eigentaste.eigentaste5 import Eigentaste5 as Eigentaste5
from recommender.evaluation.notebook import compare as compare
from recommender.evaluation.notebook import tune as tune
from recommender.neighbors import UserKNN as UserKNN
from recommender.popularity import Popularity as Popularity
from recommender.ratings import Ratings as Ratings
from recommender.svd.incremental import ApproSVD as ApproSVD
from recommender.svd.incremental import IncrementalSVD as IncrementalSVD
from recommender.svd.item_svd import ItemSVD as ItemSVD
from recommender.svd.sarwar import SVD as SVD
from recommender.svd.top_n import SVDNeighbors as SVDNeighbors
from recommender.tables import predictions as predictions
from recommender.tables import recommendations as recommendations
from recommender.tables import similar_items as similar_items

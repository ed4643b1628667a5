from device.flow.model.campaigns import CampaignList, NewCampaign, OpenCampaign

__all__ = ["CampaignList", "NewCampaign", "OpenCampaign"]

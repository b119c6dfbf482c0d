"""Indian words, brands, places and people whose Latin spelling does not give their sound. Model-labelled.

The Devanagari is a guide to the sound, not always the usual spelling; a hyphen starts a new word.
An entry with a capital is also an English word, and is a name only when written so.
"""

from vartalaap.text.pronounce.rewrite import pairs

_NAMES = pairs("""
    lakh=लाख lakhs=लाख्स crore=करोड़ crores=करोड़्स paisa=पैसा paise=पैसे
    aadhaar=आधार aadhar=आधार challan=चालान namaste=नमस्ते ji=जी shri=श्री sri=श्री shrimati=श्रीमती
    nagar=नगर marg=मार्ग vihar=विहार chowk=चौक bagh=बाग़ puram=पुरम ganj=गंज tehsil=तहसील
    diwali=दिवाली holi=होली dussehra=दशहरा eid=ईद paneer=पनीर biryani=बिरयानी dosa=डोसा masala=मसाला

    paytm=पे-टी-ऍम phonepe=फ़ोन-पे gpay=जी-पे rupay=रूपे bhim=भीम bharatpe=भारत-पे mobikwik=मोबीक्विक
    razorpay=रेज़र-पे fastag=फ़ास्टैग cibil=सिबिल sebi=सेबी demat=डीमैट digilocker=डिजी-लॉकर
    zerodha=ज़ीरोधा groww=ग्रो kotak=कोटक mahindra=महिंद्रा bajaj=बजाज finserv=फ़िन्सर्व canara=केनरा
    indusind=इंडस-इंड baroda=बड़ौदा bandhan=बंधन muthoot=मुथूट tata=टाटा birla=बिरला adani=अडानी
    godrej=गोदरेज maruti=मारुति amul=अमूल infosys=इन्फ़ोसिस wipro=विप्रो jio=जियो airtel=एयरटेल
    flipkart=फ़्लिप्कार्ट myntra=मिंत्रा meesho=मीशो nykaa=नायका ajio=आजियो croma=क्रोमा lenskart=लेन्स्कार्ट
    swiggy=स्विगी zomato=ज़ोमैटो zepto=ज़ेप्टो blinkit=ब्लिंकिट dunzo=डंज़ो delhivery=डेलिवरी ekart=ई-कार्ट
    ola=ओला rapido=रैपिडो oyo=ओयो vistara=विस्तारा akasa=अकासा rajdhani=राजधानी shatabdi=शताब्दी
    practo=प्रैक्टो medanta=मेदांता manipal=मणिपाल aiims=एम्स ayushman=आयुष्मान vartalaap=वार्तालाप

    delhi=डॅली mumbai=मुंबई kolkata=कोलकाता chennai=चेन्नई bengaluru=बेंगलूरू bangalore=बैंग्लोर
    hyderabad=हैदराबाद ahmedabad=अहमदाबाद pune=पुणे thane=ठाणे surat=सूरत jaipur=जयपुर lucknow=लखनऊ
    kanpur=कानपुर nagpur=नागपुर indore=इंदौर bhopal=भोपाल patna=पटना agra=आगरा meerut=मेरठ noida=नोएडा
    gurgaon=गुड़गाँव gurugram=गुरुग्राम ghaziabad=ग़ाज़ियाबाद chandigarh=चंडीगढ़ ludhiana=लुधियाना
    amritsar=अमृतसर varanasi=वाराणसी vadodara=वडोदरा nashik=नाशिक ranchi=राँची guwahati=गुवाहाटी
    bhubaneswar=भुवनेश्वर cuttack=कटक howrah=हावड़ा kochi=कोच्ची kozhikode=कोड़िकोड mysore=मैसूर mysuru=मैसूरु
    coimbatore=कोयंबटूर madurai=मदुरै visakhapatnam=विशाखा-पट्टनम thiruvananthapuram=तिरुवनंत-पुरम
    andheri=अंधेरी bandra=बांद्रा powai=पवई koramangala=कोरमंगला indiranagar=इंदिरा-नगर goa=गोवा
    maharashtra=महाराष्ट्र karnataka=कर्नाटका kerala=केरला gujarat=गुजरात rajasthan=राजस्थान punjab=पंजाब
    haryana=हरियाणा bihar=बिहार odisha=ओडिशा telangana=तेलंगाना andhra=आंध्रा uttar=उत्तर madhya=मध्य
    pradesh=प्रदेश tamil=तमिल nadu=नाडु hindi=हिंदी kashmir=कश्मीर assam=असम Jodhpur=जोधपुर

    sharma=शर्मा verma=वर्मा gupta=गुप्ता singh=सिंग kumar=कुमार kumari=कुमारी devi=देवी patel=पटेल shah=शाह
    khan=ख़ान Das=दास rao=राव nair=नायर iyer=अय्यर iyengar=अयंगार menon=मेनन pillai=पिल्लै Reddy=रेड्डी
    naidu=नायडू gowda=गौडा shetty=शेट्टी hegde=हेगडे patil=पाटिल pawar=पवार jadhav=जाधव shinde=शिंदे
    kulkarni=कुलकर्णी deshmukh=देशमुख deshpande=देशपांडे gandhi=गांधी modi=मोदी jain=जैन yadav=यादव Seth=सेठ
    mishra=मिश्रा pandey=पांडे tiwari=तिवारी dubey=दुबे tripathi=त्रिपाठी srivastava=श्रीवास्तव saxena=सक्सेना
    chauhan=चौहान thakur=ठाकुर chaudhary=चौधरी choudhury=चौधरी malhotra=मल्होत्रा kapoor=कपूर arora=अरोड़ा
    bhatia=भाटिया bhatt=भट्ट goel=गोयल kaur=कौर malik=मलिक ansari=अंसारी qureshi=क़ुरैशी sheikh=शेख़
    chatterjee=चैटर्जी banerjee=बैनर्जी mukherjee=मुखर्जी bhattacharya=भट्टाचार्या ghosh=घोष dutta=दत्ता
    subramanian=सुब्रमण्यन subramaniam=सुब्रमण्यम krishnan=कृष्णन srinivasan=श्रीनिवासन venkatesh=वेंकटेश
    Ram=राम Raj=राज Raja=राजा Rani=रानी Dev=देव rahul=राहुल ravi=रवि karan=करन varun=वरुण tarun=तरुण
    sanjay=सन्जय vijay=विजय aditya=आदित्या rohan=रोहन nikhil=निखिल sahil=साहिल karthik=कार्तिक kamal=कमल
    gaurav=गौरव saurabh=सौरभ siddharth=सिद्धार्थ ali=अली mohammed=मोहम्मद mohammad=मोहम्मद muhammad=मुहम्मद
    krishna=कृष्णा shiva=शिवा lakshmi=लक्ष्मी sita=सीता Maya=माया ananya=अनन्या kavya=काव्या divya=दिव्या
    shreya=श्रेया sneha=स्नेहा anjali=अंजली swati=स्वाती aishwarya=ऐश्वर्या ayesha=आयशा fatima=फ़ातिमा
""")


def respelling(word: str) -> str | None:
    return _NAMES.get(word) or _NAMES.get(word.lower())
